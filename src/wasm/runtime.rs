//! Running work on the pool, with progress, cancellation, the model and a record of panics.

use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock, mpsc};

use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::convert::to_js;
use crate::stages::Stage;
use crate::{Model, Progress, Result, parallel};

/// Room for a picture at the default working size. If the heap grew piecemeal, its peak would depend
/// on how the threads' allocations happen to interleave, and would creep up over many pictures.
const FIRST_HEAP_BYTES: usize = 24 << 20;

static CANCELLED: AtomicBool = AtomicBool::new(false);
static PANIC: OnceLock<String> = OnceLock::new();

thread_local! {
    static LISTENER: RefCell<Option<Function>> = const { RefCell::new(None) };
    /// This segmenter's model. Each segmenter has an instance of the module to itself.
    static MODEL: RefCell<Option<Arc<Model>>> = const { RefCell::new(None) };
}

/// Takes the bytes of the weights file.
#[wasm_bindgen(js_name = loadModel)]
pub fn load_model(bytes: &[u8]) -> Result<()> {
    MODEL.set(Some(Model::from_bytes(bytes)?.into()));
    Ok(())
}

pub(super) fn model() -> Option<Arc<Model>> {
    MODEL.with_borrow(Clone::clone)
}

/// Prepares the module. `listener` hears each stage's name and fraction, and the time at which it
/// began, in milliseconds since 1970.
#[wasm_bindgen(js_name = setUp)]
pub fn set_up(
    #[wasm_bindgen(
        unchecked_param_type = "(stage: Stage, fraction: number, time: number) => void"
    )]
    listener: Function,
) {
    LISTENER.set(Some(listener));
    drop(std::hint::black_box(Vec::<u8>::with_capacity(FIRST_HEAP_BYTES)));
    std::panic::set_hook(Box::new(|info| {
        PANIC.get_or_init(|| info.to_string());
        console_error_panic_hook::hook(info);
    }));
}

/// What the first panic on any thread said. The trap that follows it carries no message.
#[wasm_bindgen(js_name = panicMessage)]
pub fn panic_message() -> Option<String> {
    PANIC.get().cloned()
}

/// Where the byte that cancels work lies, so that the page's thread can set it in shared memory.
#[wasm_bindgen(js_name = cancelAddress)]
pub fn cancel_address() -> *mut bool {
    CANCELLED.as_ptr()
}

/// Sets or clears the flag that cancels work.
#[wasm_bindgen(js_name = setCancelled)]
pub fn set_cancelled(cancelled: bool) {
    CANCELLED.store(cancelled, Ordering::Relaxed);
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    fn now() -> f64;
    #[wasm_bindgen(thread_local_v2, js_namespace = performance, js_name = timeOrigin)]
    static TIME_ORIGIN: f64;
}

/// Read on the thread that does the work, since the relaying one may have to wait for a core.
fn time() -> f64 {
    TIME_ORIGIN.with(|origin| origin + now())
}

fn announce((stage, time): (Stage, f64)) {
    LISTENER.with_borrow(|listener| {
        if let (Some(listener), Ok(name)) = (listener, to_js(&stage)) {
            // A listener that fails has no say in the work.
            let _ = listener.call3(&JsValue::NULL, &name, &stage.fraction().into(), &time.into());
        }
    });
}

/// Runs `job` with the current call's progress and cancellation.
///
/// The whole job moves to a pool thread, because each parallel loop entered from outside the
/// pool would put this thread to sleep and wake it again. This thread only relays the stages.
pub(super) fn work<T: Send>(job: impl FnOnce(Progress) -> Result<T> + Send) -> Result<T> {
    parallel::through(on_pool, job)
}

/// Not generic, so that the module holds one copy of the scope and the channel.
fn on_pool(job: parallel::Job) {
    let progress = Progress::default().cancelled_by(&CANCELLED);
    if !cfg!(feature = "threads") || rayon::current_num_threads() == 1 {
        return job(progress.reported_to(&|stage| announce((stage, time()))));
    }
    let (sender, stages) = mpsc::channel();
    rayon::in_place_scope(|scope| {
        scope.spawn(move |_| job(progress.reported_to(&|stage| _ = sender.send((stage, time())))));
        stages.into_iter().for_each(announce);
    });
}
