//! Sends a folder as a tar file, whatever its size, with little of it in memory at a time.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use axum::body::Body;
use tokio::runtime::Handle;
use tokio::sync::{OwnedSemaphorePermit, mpsc};

const CHUNK_BYTES: usize = 64 * 1024;
/// A client that takes nothing for this long has given up.
const PATIENCE: Duration = Duration::from_secs(30);

struct ToClient {
    chunks: mpsc::Sender<io::Result<Vec<u8>>>,
    runtime: Handle,
}

impl Write for ToClient {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let sent = self.runtime.block_on(self.chunks.send_timeout(Ok(bytes.to_vec()), PATIENCE));
        sent.map(|()| bytes.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Everything in `folder`, under `name`. If any of it cannot be read, the answer is broken off, so
/// that no client takes a part for the whole. `turn` is held until the end.
pub(crate) fn tar_of(folder: PathBuf, name: String, turn: OwnedSemaphorePermit) -> Body {
    let (chunks, mut received) = mpsc::channel(4);
    let runtime = Handle::current();
    let ending = chunks.clone().try_reserve_owned().expect("the channel is empty");
    thread::spawn(move || {
        let mut tar = tar::Builder::new(BufWriter::with_capacity(CHUNK_BYTES, ToClient { chunks, runtime }));
        tar.follow_symlinks(false);
        tar.sparse(false);
        if let Err(error) =
            tar.append_dir_all(name, folder).and_then(|()| tar.finish()).and_then(|()| tar.get_mut().flush())
        {
            ending.send(Err(error));
        }
        drop(turn);
    });
    Body::from_stream(futures_util::stream::poll_fn(move |context| received.poll_recv(context)))
}
