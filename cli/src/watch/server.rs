//! A small HTTP server for `/metrics`, which idle and slow clients cannot hold up.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;
use std::{future, io, thread};

use anyhow::Result;
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::task::{self, JoinHandle};
use tokio::{net, runtime, time};

/// One more closes the oldest, so that a scrape never waits behind idle connections.
const MOST_CONNECTIONS: usize = 64;
/// For a request and its reply together. It is Prometheus's own default.
const TIME_LIMIT: Duration = Duration::from_secs(10);
const LONGEST_REQUEST: usize = 16 << 10;
const TEXT_FORMAT: &str = "text/plain; version=0.0.4; charset=utf-8";

type Page = Arc<dyn Fn() -> Result<String> + Send + Sync>;

/// Serves `metrics` on a thread of its own, and gives the address that it got.
pub(super) fn start(address: SocketAddr, metrics: Page) -> io::Result<SocketAddr> {
    let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = TcpListener::bind(address)?;
    listener.set_nonblocking(true)?;
    let address = listener.local_addr()?;
    let listener = runtime.block_on(async { net::TcpListener::from_std(listener) })?;
    thread::Builder::new().spawn(move || runtime.block_on(accept(listener, metrics)))?;
    Ok(address)
}

async fn accept(listener: net::TcpListener, metrics: Page) {
    let mut connections = VecDeque::<JoinHandle<()>>::new();
    loop {
        let accepted = listener.accept().await;
        connections.retain(|connection| !connection.is_finished());
        // An error may mean that the process has run out of descriptors.
        if accepted.is_err() || connections.len() == MOST_CONNECTIONS {
            connections.pop_front().inspect(JoinHandle::abort);
        }
        match accepted {
            Ok((socket, _)) => connections.push_back(task::spawn(serve(socket, metrics.clone()))),
            Err(_) => time::sleep(Duration::from_millis(5)).await,
        }
        // Each connection gets a turn before a burst of others can close it.
        task::yield_now().await;
    }
}

async fn serve(socket: net::TcpStream, metrics: Page) {
    let service =
        service_fn(|request| future::ready(Ok::<_, Infallible>(reply(&request, &metrics))));
    let connection = http1::Builder::new()
        .keep_alive(false)
        .half_close(true)
        .max_buf_size(LONGEST_REQUEST)
        .serve_connection(TokioIo::new(socket), service);
    // A client that has left, or is too slow, is no fault of the watcher's.
    drop(time::timeout(TIME_LIMIT, connection).await);
}

fn reply<Body>(request: &Request<Body>, metrics: &Page) -> Response<String> {
    let (status, text) = match (request.method(), request.uri().path()) {
        (&Method::GET | &Method::HEAD, "/metrics") => match metrics() {
            Ok(text) => (StatusCode::OK, text),
            Err(error) => (StatusCode::INTERNAL_SERVER_ERROR, format!("{error}\n")),
        },
        (&Method::GET | &Method::HEAD, _) => (StatusCode::NOT_FOUND, "See /metrics.\n".into()),
        _ => (StatusCode::METHOD_NOT_ALLOWED, "Only GET is served.\n".into()),
    };
    let mut response = Response::new(text);
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(TEXT_FORMAT));
    response
}
