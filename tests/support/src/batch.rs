//! Holds a batch to the single sheet, which the other tests hold to the interpreter and to their expected values.

use crate::random::identical;
use rules_runtime::Sheet;
use rules_runtime::batch::{Batch, Block};

/// Changes the second entity alone. It must end as a single sheet does, and the others as they were.
pub fn check_batch<B: Block<Sheet: Sheet>>(mut batch: Batch<B>, change: impl Fn(&mut B::Inputs)) {
    let before = batch.shared().clone();
    let mut wanted = None;
    let result = batch.update(|entity, inputs| {
        if entity == 1 {
            change(inputs);
            wanted = Some(B::single(&before, inputs.clone()));
        }
    });
    let wanted = wanted.expect("the batch has a second entity");
    let faults = result.as_ref().err().map(|faults| faults.entities().to_vec());
    assert_eq!(format!("{faults:?}"), format!("{:?}", wanted.as_ref().err().map(|error| [(1, error)])));
    for entity in 0..batch.len() {
        let sheet = wanted.as_ref().ok().filter(|_| entity == 1).unwrap_or(&before);
        for name in sheet.names() {
            let wanted = sheet.get(name).unwrap();
            let got = batch.stat(entity, name).unwrap();
            assert!(identical(&wanted, &got), "`{name}` of entity {entity} is {got:?}, and not {wanted:?}");
        }
    }
}
