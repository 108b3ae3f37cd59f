//! `bind MODULE.wasm FOLDER` writes the JavaScript bindings of a module.
//!
//! It calls the library behind the `wasm-bindgen` command. The command also holds a test runner
//! with an HTTP server and client, which take minutes to compile and which a build does not need.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        return Err("usage: bind MODULE.wasm FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(true);
    Ok(bindgen.generate(folder)?)
}
