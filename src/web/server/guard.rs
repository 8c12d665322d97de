//! Keeps other sites and strangers from moving the motors, or seeing through the camera.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Redirect, Response};
use subtle::ConstantTimeEq;

use super::request::{Role, refuse};
use crate::app::site::Site;
use crate::config::web::{WebSettings, host_name};
use crate::error::{Code, Failure};

const COOKIE: &str = "cubebot_token=";
const OLD_LINK: &str = "<!doctype html><html lang=en><meta name=viewport content='width=device-width'><title>cubebot</title>\
    <h1>This link is old or incomplete</h1><p>Ask the robot's owner for its QR code. \
    On the robot, <code>sudo cubebot link</code> shows it.</html>";
/// Endings that home routers and mDNS give a computer's name, and that nobody can register.
const LOCAL_DOMAINS: [&str; 5] = ["", ".local", ".lan", ".home.arpa", ".internal"];

const EVERY_RESPONSE: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

/// A name that somebody else controls could be pointed at this computer, and that site's scripts
/// would then count as ours.
fn is_our_host(host: &str, settings: &WebSettings) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    let name = authority.host().trim_matches(['[', ']']).to_lowercase();
    let networked = !settings.listen.ip().is_loopback();
    match name.parse::<IpAddr>() {
        Ok(address) => networked || address.is_loopback(),
        Err(_) if name == "localhost" => true,
        Err(_) => networked && name.strip_prefix(&host_name()).is_some_and(|domain| LOCAL_DOMAINS.contains(&domain)),
    }
}

/// Who asks, or else the answer to a request that may not go on to its route.
fn admit(settings: &WebSettings, request: &Request) -> Result<Role, Box<Response>> {
    let text = |name: HeaderName| request.headers().get(name).map(|value| value.to_str().unwrap_or("?"));
    let forbidden = |status, message: &str| Err(refuse(status, Failure::new(Code::Forbidden, message)).into());
    let host = text(header::HOST).unwrap_or("");
    let path = request.uri().path();
    if !is_our_host(host, settings) {
        return forbidden(
            StatusCode::FORBIDDEN,
            "this is not the robot's name; use its IP address or its own host name",
        );
    }
    if text(header::ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
        return forbidden(StatusCode::FORBIDDEN, "requests from other sites are refused");
    }
    let reads = [Method::GET, Method::HEAD].contains(request.method());
    let media_type = text(header::CONTENT_TYPE).and_then(|value| value.split(';').next()).unwrap_or("");
    if !reads && path != "/api/stop" && !media_type.trim().eq_ignore_ascii_case("application/json") {
        return forbidden(StatusCode::UNSUPPORTED_MEDIA_TYPE, "send a JSON body with `Content-Type: application/json`");
    }
    let is = |token: &Option<String>, given: &str| {
        token.as_ref().is_some_and(|token| given.as_bytes().ct_eq(token.as_bytes()).into())
    };
    let role_of = |given: &str| match given {
        _ if is(&settings.token, given) => Some(Role::Owner),
        _ => is(&settings.visitor_token, given).then_some(Role::Visitor),
    };
    let bearer = text(header::AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer "));
    let cookies = text(header::COOKIE).unwrap_or("").split(';').filter_map(|cookie| cookie.trim().strip_prefix(COOKIE));
    let role = bearer.into_iter().chain(cookies).find_map(role_of).or(settings.token.is_none().then_some(Role::Owner));
    let linked = request.uri().query().into_iter().flat_map(|query| query.split('&'));
    match (linked.filter_map(|pair| pair.strip_prefix("token=")).find(|given| reads && role_of(given).is_some()), role)
    {
        // An owner who tries the visitors' link stays the owner.
        (Some(_), Some(Role::Owner)) => Err(Redirect::to("/").into_response().into()),
        (Some(token), _) => {
            // Lax, as a link from a QR code counts as coming from elsewhere; the checks above guard every change.
            let cookie = format!("{COOKIE}{token}; Path=/; Max-Age=31536000; HttpOnly; SameSite=Lax");
            Err(([(header::SET_COOKIE, cookie)], Redirect::to("/")).into_response().into())
        }
        (None, Some(role)) => Ok(role),
        _ if path == "/" => Err((StatusCode::UNAUTHORIZED, Html(OLD_LINK)).into_response().into()),
        _ => forbidden(
            StatusCode::UNAUTHORIZED,
            "the token is missing or wrong; open the link that `cubebot link` shows",
        ),
    }
}

pub(crate) async fn guard(
    State((site, bound)): State<(Arc<Site>, SocketAddr)>,
    mut request: Request,
    next: Next,
) -> Response {
    let settings = site.web();
    let mut response = match admit(&settings, &request) {
        // Settings for another address may have no token.
        _ if settings.listen != bound => StatusCode::SERVICE_UNAVAILABLE.into_response(),
        Ok(role) => {
            request.extensions_mut().insert(role);
            next.run(request).await
        }
        Err(response) => *response,
    };
    response.headers_mut().extend(EVERY_RESPONSE.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response.headers_mut().entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}
