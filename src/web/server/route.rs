//! A route, with all that is said about it in one place. The router, the visitors' limits and the OpenAPI description
//! are all made from these. `aide` derives the description from each handler's types.

use aide::axum::ApiRouter;
use aide::axum::routing::{ApiMethodRouter, get_with, post_with};
use aide::openapi::{OpenApi, SecurityScheme};
use aide::operation::OperationHandler;
use aide::transform::{TransformOpenApi, TransformOperation};
use aide::{OperationInput, OperationOutput};
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::handler::Handler;
use axum::middleware::{self, Next};
use axum::{Extension, Json, Router};
use schemars::generate::SchemaSettings;

use super::request::{App, Caller};
use crate::access::Role;
use crate::error::Failure;

pub(crate) struct Route {
    /// Such as `get runs/{id}`.
    pub name: String,
    is_for_visitors: bool,
    takes_large_bodies: bool,
    handler: ApiMethodRouter<App>,
}

fn summarised<'a>(operation: TransformOperation<'a>, name: &str, summary: &str) -> TransformOperation<'a> {
    let id = name.replace([' ', '/', '.'], "_").replace(['{', '}'], "");
    operation
        .id(&id)
        .summary(summary)
        .default_response_with::<Json<Failure>, _>(|refusal| refusal.description("Refused"))
}

impl Route {
    /// `path` follows `/api/`. It is for the owner alone until [`Route::for_visitors`] says otherwise.
    pub fn get<H, I, O, T>(path: &str, summary: &str, handler: H) -> Route
    where
        H: Handler<T, App> + OperationHandler<I, O>,
        I: OperationInput,
        O: OperationOutput,
        T: 'static,
    {
        let name = format!("get {path}");
        let handler = get_with(handler, |operation| summarised(operation, &name, summary));
        Route { name, is_for_visitors: false, takes_large_bodies: false, handler }
    }

    pub fn post<H, I, O, T>(path: &str, summary: &str, handler: H) -> Route
    where
        H: Handler<T, App> + OperationHandler<I, O>,
        I: OperationInput,
        O: OperationOutput,
        T: 'static,
    {
        Route::post_described(path, summary, handler, |operation| operation)
    }

    /// The same for a handler whose types do not tell all. `describe` adds the rest.
    pub fn post_described<H, I, O, T>(
        path: &str,
        summary: &str,
        handler: H,
        describe: impl FnOnce(TransformOperation) -> TransformOperation,
    ) -> Route
    where
        H: Handler<T, App> + OperationHandler<I, O>,
        I: OperationInput,
        O: OperationOutput,
        T: 'static,
    {
        let name = format!("post {path}");
        let handler = post_with(handler, |operation| describe(summarised(operation, &name, summary)));
        Route { name, is_for_visitors: false, takes_large_bodies: false, handler }
    }

    pub fn up_to_bytes(self, most: usize) -> Route {
        Route { handler: self.handler.layer(DefaultBodyLimit::max(most)), takes_large_bodies: true, ..self }
    }

    pub fn for_visitors(self) -> Route {
        Route { is_for_visitors: true, ..self }
    }

    fn add_to(mut self, router: ApiRouter<App>, app: &App) -> ApiRouter<App> {
        if self.takes_large_bodies {
            let in_turn = async |State(app): State<App>, request: Request, next: Next| {
                let _turn = app.uploads.acquire().await;
                next.run(request).await
            };
            self.handler = self.handler.route_layer(middleware::from_fn_with_state(app.clone(), in_turn));
        }
        if !self.is_for_visitors {
            let only_owner = async |Extension(caller): Extension<Caller>, request: Request, next: Next| {
                caller.role.must_be_owner()?;
                Ok::<_, Failure>(next.run(request).await)
            };
            self.handler = self.handler.route_layer(middleware::from_fn(only_owner));
        }
        let (_, path) = self.name.split_once(' ').expect("a name has a method and a path");
        let role = if self.is_for_visitors { Role::Visitor } else { Role::Owner };
        router.api_route_with(&format!("/api/{path}"), self.handler, |item| item.tag(role.into()))
    }
}

fn describe_the_whole(api: TransformOpenApi) -> TransformOpenApi {
    let bearer = SecurityScheme::Http {
        scheme: "bearer".to_owned(),
        bearer_format: None,
        description: None,
        extensions: Default::default(),
    };
    let mut api = api.title("cubebot").version(env!("CARGO_PKG_VERSION")).security_scheme("token", bearer);
    api = api.security_requirement("token");
    // On a robot with no token, its own computer needs none.
    api.inner_mut().security.push(Default::default());
    api
}

/// The router of the routes that `make` gives, and their description. `aide` collects that on this thread meanwhile.
pub(crate) fn assemble(make: fn() -> Vec<Route>, app: &App) -> (Router<App>, OpenApi) {
    aide::generate::reset_context();
    let dialect = SchemaSettings::draft2020_12().with(|it| it.definitions_path = "#/components/schemas/".into());
    aide::generate::in_context(|context| context.schema = dialect.into_generator());
    let router = make().into_iter().fold(ApiRouter::new(), |router, route| route.add_to(router, app));
    let mut description = OpenApi::default();
    (router.finish_api_with(&mut description, describe_the_whole), description)
}
