//! Lets a function with typed arguments be called with JSON values.

use foldhash::HashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// Null stands for no value. An error becomes the detail of a gap, so it must hold no data.
pub(crate) type Function = Box<dyn Fn(Vec<Value>) -> Result<Value, String> + Send + Sync>;

#[derive(Default)]
pub(super) struct Registry(HashMap<&'static str, Function>);

impl Registry {
    pub fn get(&self, name: &str) -> Option<&Function> {
        self.0.get(name)
    }

    pub fn add<A, T: Serialize>(&mut self, name: &'static str, function: impl Callable<A, Output = T>) {
        self.insert(name, move |arguments| to_json(function.call(name, arguments)?));
    }

    /// For a function that may find that no answer can be given.
    pub fn add_fallible<A, T: Serialize>(
        &mut self,
        name: &'static str,
        function: impl Callable<A, Output = Result<T, String>>,
    ) {
        self.insert(name, move |arguments| to_json(function.call(name, arguments)??));
    }

    fn insert(
        &mut self,
        name: &'static str,
        function: impl Fn(Vec<Value>) -> Result<Value, String> + Send + Sync + 'static,
    ) {
        let earlier = self.0.insert(name, Box::new(function));
        debug_assert!(earlier.is_none(), "two functions are named {name}");
    }
}

fn to_json(output: impl Serialize) -> Result<Value, String> {
    serde_json::to_value(output).map_err(|_| "a rule's function gave something that is not JSON".to_owned())
}

/// A function whose arguments are the tuple `A`. A missing argument is null.
pub(super) trait Callable<A>: Send + Sync + 'static {
    type Output;

    fn call(&self, name: &str, arguments: Vec<Value>) -> Result<Self::Output, String>;
}

fn parse<T: DeserializeOwned>(name: &str, argument: Option<Value>) -> Result<T, String> {
    // serde's own message would quote the value.
    serde_json::from_value(argument.unwrap_or_default())
        .map_err(|_| format!("a rule's expression failed (`${name}` was given a value of an unexpected shape)"))
}

macro_rules! callable {
    ($($argument:ident),+) => {
        impl<F, T, $($argument: DeserializeOwned),+> Callable<($($argument,)+)> for F
        where
            F: Fn($($argument),+) -> T + Send + Sync + 'static,
        {
            type Output = T;

            fn call(&self, name: &str, arguments: Vec<Value>) -> Result<T, String> {
                let mut arguments = arguments.into_iter();
                Ok(self($(parse::<$argument>(name, arguments.next())?),+))
            }
        }
    };
}

callable!(A1);
callable!(A1, A2);
callable!(A1, A2, A3);
callable!(A1, A2, A3, A4);
callable!(A1, A2, A3, A4, A5);
callable!(A1, A2, A3, A4, A5, A6);
