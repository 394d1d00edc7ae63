//! Moves a slow stream, such as a decompressor, to a thread of its own once it proves long.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;

/// How many bytes are read before a thread is worth starting.
const THRESHOLD: usize = 4 << 20;
const CHUNK: usize = 256 << 10;
/// How many chunks may wait in the channel. With the chunk being filled and the chunk being read,
/// they take 1 MiB.
const QUEUED: usize = 2;

type Chunk = io::Result<Vec<u8>>;

/// A stream that is read on this thread at first, and later read ahead on another.
pub(crate) enum Ahead {
    Here {
        stream: Box<dyn Read + Send>,
        until_thread: Option<usize>,
    },
    /// An empty chunk ends the stream. The thread stops once it finds the receiver gone.
    Away {
        chunks: Receiver<Chunk>,
        chunk: Cursor<Vec<u8>>,
    },
}

impl Ahead {
    /// `threads` is the most to use, or 0 for one a core.
    pub fn new(stream: impl Read + Send + 'static, threads: usize) -> Self {
        Self::Here { stream: Box::new(stream), until_thread: (threads != 1).then_some(THRESHOLD) }
    }

    /// Hands the stream to a new thread, or keeps it if that cannot run beside this one.
    fn send_away(&mut self) {
        let Self::Here { stream, until_thread } = self else { return };
        *until_thread = None;
        let (hand_over, handed) = sync_channel(1);
        let (sender, chunks) = sync_channel(QUEUED);
        let work = move || handed.recv().map(|stream| pump(stream, &sender));
        if thread::available_parallelism().is_ok_and(|cores| cores.get() > 1)
            && thread::Builder::new().spawn(work).is_ok()
            && hand_over.send(std::mem::replace(stream, Box::new(io::empty()))).is_ok()
        {
            *self = Self::Away { chunks, chunk: Cursor::default() };
        }
    }
}

fn pump(mut stream: Box<dyn Read + Send>, chunks: &SyncSender<Chunk>) {
    loop {
        let mut chunk = Vec::with_capacity(CHUNK);
        let outcome = (&mut stream).take(CHUNK as u64).read_to_end(&mut chunk);
        // Send the bytes that came before a failure first, so that the error that the user sees is
        // the same with or without this thread.
        if !chunk.is_empty() && chunks.send(Ok(chunk)).is_err() {
            return;
        }
        if !matches!(outcome, Ok(CHUNK)) {
            let _ = chunks.send(outcome.map(|_| Vec::new()));
            return;
        }
    }
}

impl Read for Ahead {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Here { stream, until_thread } => {
                let count = stream.read(buffer)?;
                *until_thread = until_thread.map(|left| left.saturating_sub(count));
                if *until_thread == Some(0) {
                    self.send_away();
                }
                Ok(count)
            }
            Self::Away { chunks, chunk } => {
                if chunk.position() == chunk.get_ref().len() as u64 {
                    let next =
                        chunks.recv().map_err(|_| io::Error::other("its thread stopped"))??;
                    if next.is_empty() {
                        *self = Self::new(io::empty(), 1);
                        return Ok(0);
                    }
                    *chunk = Cursor::new(next);
                }
                chunk.read(buffer)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Broken;

    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("broken"))
        }
    }

    #[test]
    fn only_a_long_stream_gets_a_thread() {
        let has_cores = thread::available_parallelism().unwrap().get() > 1;
        for (length, threads, leaves) in
            [(1000, 0, false), (5 << 20, 1, false), (5 << 20, 0, has_cores)]
        {
            let mut ahead = Ahead::new(io::repeat(0), threads);
            ahead.read_exact(&mut vec![0; length]).unwrap();
            assert_eq!(matches!(ahead, Ahead::Away { .. }), leaves);
        }
    }

    #[test]
    fn every_byte_comes_before_the_end_or_the_failure() {
        let bytes = (0..251).collect::<Vec<u8>>().repeat(40_000);
        let mut read = Vec::new();
        Ahead::new(Cursor::new(bytes.clone()), 0).read_to_end(&mut read).unwrap();
        assert!(read == bytes);

        read.clear();
        let failing = Cursor::new(bytes.clone()).chain(Broken);
        assert_eq!(
            Ahead::new(failing, 0).read_to_end(&mut read).unwrap_err().to_string(),
            "broken"
        );
        assert!(read == bytes);
    }
}
