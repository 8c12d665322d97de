//! Keeps other sites and strangers from moving the motors, or seeing through the camera.

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderName, HeaderValue, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Redirect, Response};

use super::request::{Caller, refuse};
use crate::access::{Access, Role, host_name};
use crate::error::{Code, Failure};

const COOKIE: &str = "cubebot_token=";
/// A year.
const COOKIE_SECONDS: u32 = 31_536_000;
const OLD_LINK: &str = "<!doctype html><html lang=en><meta name=viewport content='width=device-width'><title>cubebot</title>\
    <h1>This link is old or incomplete</h1><p>Ask the robot's owner for its QR code. \
    On the robot, <code>sudo cubebot link</code> shows it.</p><p>On the robot's own computer, with no token set, \
<a href='/?token='>go on as its owner</a>.</p></html>";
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
fn is_our_host(host: &str, address: SocketAddr) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    let name = authority.host().trim_matches(['[', ']']).to_lowercase();
    let networked = !address.ip().is_loopback();
    match name.parse::<IpAddr>() {
        Ok(address) => networked || address.is_loopback(),
        Err(_) if name == "localhost" => true,
        Err(_) => networked && name.strip_prefix(&host_name()).is_some_and(|domain| LOCAL_DOMAINS.contains(&domain)),
    }
}

/// Who asks, or else the answer to a request that may not go on to its route.
fn admit(access: &Access, address: SocketAddr, request: &Request) -> Result<Caller, Box<Response>> {
    let text = |name: HeaderName| request.headers().get(name).map(|value| value.to_str().unwrap_or("?"));
    let forbidden = |status, message: &str| Err(refuse(status, Failure::new(Code::Forbidden, message)).into());
    let host = text(header::HOST).unwrap_or("");
    let path = request.uri().path();
    if !is_our_host(host, address) {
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
    let bearer = text(header::AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer "));
    let cookies = text(header::COOKIE).unwrap_or("").split(';').filter_map(|cookie| cookie.trim().strip_prefix(COOKIE));
    let tokens: Vec<String> = bearer.into_iter().chain(cookies).map(str::to_owned).collect();
    let query = request.uri().query().into_iter().flat_map(|query| query.split('&'));
    let linked = query.filter_map(|pair| pair.strip_prefix("token=")).next().filter(|_| reads);
    if let Some(answer) = linked.and_then(|linked| follow_link(access, address, linked, &tokens)) {
        return Err(answer.into());
    }
    match access.admit(&tokens, address) {
        Some(role) => Ok(Caller { role, tokens, address }),
        None if path == "/" => Err(old_link().into()),
        None => {
            let why = access.tokens().err().map(|failure| failure.message);
            let wrong = "the token is missing or wrong; open the link that `sudo cubebot link` shows";
            forbidden(StatusCode::UNAUTHORIZED, why.as_deref().unwrap_or(wrong))
        }
    }
}

fn old_link() -> Response {
    (StatusCode::UNAUTHORIZED, Html(OLD_LINK)).into_response()
}

/// The answer to a link with the token `linked`, from somebody who has `presented` those already. `None` if the link
/// makes no difference.
fn follow_link(access: &Access, address: SocketAddr, linked: &str, presented: &[String]) -> Option<Response> {
    // Lax, as a link from a QR code counts as coming from elsewhere; the checks in `admit` guard every change.
    let keep = |seconds: u32| {
        let cookie = format!("{COOKIE}{linked}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax");
        ([(header::SET_COOKIE, cookie)], Redirect::to("/")).into_response()
    };
    let role_of = |token: &str| access.role_of(token);
    let is_open_to_all = access.admit(&[], address).is_some();
    match role_of(linked) {
        // An owner who tries the visitors' link stays the owner.
        Some(_) if presented.iter().any(|token| role_of(token) == Some(Role::Owner)) => {
            Some(Redirect::to("/").into_response())
        }
        Some(_) => Some(keep(COOKIE_SECONDS)),
        // Where the owner needs no token, this is the way back from being a visitor.
        None if is_open_to_all && linked.is_empty() => Some(keep(0)),
        None if is_open_to_all && access.admit(&[linked.to_owned()], address).is_none() => Some(old_link()),
        None => None,
    }
}

/// `address` is that of the listener.
pub(crate) async fn guard(
    State((access, address)): State<(Arc<Access>, SocketAddr)>,
    mut request: Request,
    next: Next,
) -> Response {
    let mut response = match admit(&access, address, &request) {
        Ok(caller) => {
            request.extensions_mut().insert(caller);
            next.run(request).await
        }
        Err(response) => *response,
    };
    response.headers_mut().extend(EVERY_RESPONSE.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response.headers_mut().entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}
