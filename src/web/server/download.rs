//! Sends a folder as a tar file, whatever its size, with little of it in memory at a time.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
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

/// The files in `folder` that are `wanted`, under `name`. If any of it cannot be read, the answer is broken off, so
/// that no client takes a part for the whole. `turn` is held until the end.
pub(crate) fn tar_of(folder: PathBuf, name: String, wanted: fn(&str) -> bool, turn: OwnedSemaphorePermit) -> Body {
    let (chunks, mut received) = mpsc::channel(4);
    let runtime = Handle::current();
    let ending = chunks.clone().try_reserve_owned().expect("the channel is empty");
    thread::spawn(move || {
        let mut tar = tar::Builder::new(BufWriter::with_capacity(CHUNK_BYTES, ToClient { chunks, runtime }));
        tar.follow_symlinks(false);
        tar.sparse(false);
        if let Err(error) =
            append(&mut tar, &folder, &name, wanted).and_then(|()| tar.finish()).and_then(|()| tar.get_mut().flush())
        {
            ending.send(Err(error));
        }
        drop(turn);
    });
    Body::from_stream(futures_util::stream::poll_fn(move |context| received.poll_recv(context)))
}

fn append(tar: &mut tar::Builder<impl Write>, folder: &Path, name: &str, wanted: fn(&str) -> bool) -> io::Result<()> {
    tar.append_dir(name, folder)?;
    for entry in folder.read_dir()? {
        let entry = entry?;
        let name = Path::new(name).join(entry.file_name());
        match entry.file_type()?.is_dir() {
            _ if !wanted(&entry.file_name().to_string_lossy()) => {}
            true => tar.append_dir_all(name, entry.path())?,
            false => tar.append_path_with_name(entry.path(), name)?,
        }
    }
    Ok(())
}
