//! The addresses by which people and programs reach the page.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};

/// This computer's name.
pub(crate) fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().to_lowercase()
}

/// The host and port that a person types, for a page that is served at `listen`.
pub(crate) fn public_address(listen: SocketAddr) -> String {
    match listen.ip().is_unspecified() {
        true => format!("{}.local:{}", host_name(), listen.port()),
        false => listen.to_string(),
    }
}

/// Where a program on this computer reaches it.
pub(crate) fn local_address(listen: SocketAddr) -> SocketAddr {
    match listen {
        SocketAddr::V4(any) if any.ip().is_unspecified() => (Ipv4Addr::LOCALHOST, any.port()).into(),
        SocketAddr::V6(any) if any.ip().is_unspecified() => (Ipv6Addr::LOCALHOST, any.port()).into(),
        address => address,
    }
}

/// What opens the page at `address`.
pub(crate) fn link(address: &str, token: Option<&str>) -> String {
    format!("http://{address}/{}", token.map(|token| format!("?token={token}")).unwrap_or_default())
}
