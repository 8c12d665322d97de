//! What a sequence of turns costs: a mechanism's step costs, the exact price that follows from them, and the
//! faster approximate model that the tables and the search use.

mod context;
pub(super) mod costs;
pub(super) mod model;
pub(super) mod price;
