//! `cubebot link`: the page's address for a phone, as text and as a QR code.

use std::net::{Ipv4Addr, SocketAddr};

use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use serde_json::json;

use crate::cli::support::connection::Installed;
use crate::cli::support::output::{CommandResult, Output};
use crate::config::file::Config;
use crate::config::web::{self, WebSettings};
use crate::error::{Code, Failure};
use crate::settings::{self, Source};

const NO_VISITORS: &str = "there is no `web.visitor_token`; the page's Kiosk view makes one";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Open the page to the network behind a new token, and write both into the config
    #[arg(long)]
    new_token: bool,
    /// Show the visitors' link, which can only watch, solve, scramble and stop
    #[arg(long, conflicts_with = "new_token")]
    visitor: bool,
    #[command(flatten)]
    installed: Installed,
}

fn open_to_network(source: &Source) -> Result<WebSettings, Failure> {
    let guarded = source.edited(|document| settings::set(document, "web.token", web::new_token()))?;
    let listen = Config::parse(&guarded)?.web.listen;
    let listen =
        if listen.ip().is_loopback() { SocketAddr::from((Ipv4Addr::UNSPECIFIED, listen.port())) } else { listen };
    let config = Config::parse(&guarded.edited(|document| settings::set(document, "web.listen", listen.to_string()))?)?;
    config.description.source.save()?;
    Ok(config.web)
}

pub(crate) fn run(args: Args, out: &Output) -> CommandResult {
    let path = args.installed.path();
    let web = match WebSettings::for_set_up_of(path).filter(|_| !path.exists()) {
        _ if args.new_token => open_to_network(&Source::read(path)?)?,
        Some(waiting) => waiting,
        None => args.installed.load()?.web,
    };
    let token = match args.visitor {
        false => web.token.as_deref(),
        true => Some(web.visitor_token.as_deref().ok_or_else(|| Failure::new(Code::Config, NO_VISITORS))?),
    };
    let url = web::link(&web.public_address(), token);
    out.answer(&json!({ "url": url }), || match QrCode::new(&url) {
        // Terminals are mostly dark, so the light modules are the ones that are drawn.
        Ok(code) if !web.listen.ip().is_loopback() => {
            format!("{}\n{url}", code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build())
        }
        _ => format!("{url}\nOnly this computer can open it; `sudo cubebot link --new-token` lets a phone in."),
    });
    if args.new_token {
        out.note("a running daemon takes this up within a second");
    }
    Ok(())
}
