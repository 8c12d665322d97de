//! A route, with all that is said about it in one place. The router, the visitors' limits and the
//! OpenAPI description are all made from these.

use axum::extract::{DefaultBodyLimit, Request, State};
use axum::handler::Handler;
use axum::middleware::{self, Next};
use axum::routing::{self, MethodRouter};
use axum::{Extension, Router};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::request::{App, Caller};
use crate::access::Role;
use crate::error::Failure;

pub(crate) fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|it| (it.inline_subschemas, it.meta_schema) = (true, None));
    settings.into_generator().into_root_schema_for::<T>().into()
}

fn content(schema: Value) -> Value {
    json!({ "application/json": { "schema": schema } })
}

pub(crate) struct Route {
    path: String,
    method: &'static str,
    operation: Value,
    is_for_visitors: bool,
    takes_large_bodies: bool,
    handler: MethodRouter<App>,
}

impl Route {
    fn new(method: &'static str, path: &str, summary: &str, handler: MethodRouter<App>) -> Route {
        let names = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let parameter = |name| json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string" } });
        let refusal = content(json!({ "$ref": "#/components/schemas/Failure" }));
        let operation = json!({
            "summary": summary,
            "operationId": format!("{method}_{}", path.replace(['/', '.'], "_").replace(['{', '}'], "")),
            "parameters": names.map(parameter).collect::<Vec<_>>(),
            "responses": { "2XX": { "description": "Done, or begun" }, "default": { "description": "Refused", "content": refusal } },
        });
        Route {
            path: format!("/api/{path}"),
            method,
            operation,
            is_for_visitors: false,
            takes_large_bodies: false,
            handler,
        }
    }

    /// `path` follows `/api/`. It is for the owner alone until [`Route::for_visitors`] says otherwise.
    pub fn get<H: Handler<T, App>, T: 'static>(path: &str, summary: &str, handler: H) -> Route {
        Route::new("get", path, summary, routing::get(handler))
    }

    pub fn post<H: Handler<T, App>, T: 'static>(path: &str, summary: &str, handler: H) -> Route {
        Route::new("post", path, summary, routing::post(handler)).with_body(json!({ "type": "object" }))
    }

    /// Such as `get runs/{id}`.
    #[cfg(test)]
    pub fn name(&self) -> String {
        format!("{} {}", self.method, self.path.trim_start_matches("/api/"))
    }

    pub fn with_body(mut self, schema: Value) -> Route {
        self.operation["requestBody"] = json!({ "content": content(schema) });
        self
    }

    pub fn takes<T: JsonSchema>(self) -> Route {
        self.with_body(schema_of::<T>())
    }

    pub fn gives<T: JsonSchema>(mut self) -> Route {
        self.operation["responses"]["2XX"]["content"] = content(schema_of::<T>());
        self
    }

    pub fn up_to_bytes(self, most: usize) -> Route {
        Route { handler: self.handler.layer(DefaultBodyLimit::max(most)), takes_large_bodies: true, ..self }
    }

    pub fn for_visitors(self) -> Route {
        Route { is_for_visitors: true, ..self }
    }

    pub fn add_to(mut self, router: Router<App>, app: &App) -> Router<App> {
        if self.takes_large_bodies {
            let in_turn = async |State(app): State<App>, request: Request, next: Next| {
                let _turn = app.uploads.acquire().await;
                next.run(request).await
            };
            self.handler = self.handler.route_layer(middleware::from_fn_with_state(app.clone(), in_turn));
        }
        let only_owner = async |Extension(caller): Extension<Caller>, request: Request, next: Next| {
            caller.role.must_be_owner()?;
            Ok::<_, Failure>(next.run(request).await)
        };
        match self.is_for_visitors {
            true => router.route(&self.path, self.handler),
            false => router.route(&self.path, self.handler.route_layer(middleware::from_fn(only_owner))),
        }
    }
}

pub(crate) fn openapi(routes: &[Route]) -> Value {
    let mut description = json!({
        "openapi": "3.1.0",
        "info": { "title": "cubebot", "version": env!("CARGO_PKG_VERSION") },
        "security": [{ "token": [] }, {}],
        "components": {
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
            "schemas": { "Failure": schema_of::<Failure>() },
        },
    });
    for route in routes {
        let operation = &mut description["paths"][&route.path][route.method];
        *operation = route.operation.clone();
        operation["tags"] = json!([if route.is_for_visitors { Role::Visitor } else { Role::Owner }]);
    }
    description
}
