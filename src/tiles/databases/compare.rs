//! Judging partition files by the nodes that their tables generate.

use super::{
    PatternDatabases, Trial,
    trial::{Iterations, Measure, typical},
};
use crate::{
    Error, Result,
    tiles::{
        Frame,
        pdb::{Catalogue, Plan},
        solve::{engine_for, user_plan},
    },
};
use serde::{Deserialize, Serialize};

/// How one partition file did in a [`Trial`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The name that it was given.
    pub file: String,
    /// Its tables, such as `7-8 x2`.
    pub tables: String,
    /// Their memory.
    pub bytes: u64,
    /// The geometric mean of `predicted_by_board`.
    pub predicted: f64,
    /// An unbiased estimate of the nodes generated on each board.
    pub predicted_by_board: Vec<u64>,
    /// If the iterations were run, the nodes of each, unless a solution cut it short.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measured_by_board: Option<Vec<Option<u64>>>,
    /// If any iteration was run to its end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measured: Option<Measured>,
}

/// The iterations that were run to their end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Measured {
    /// How many they are.
    pub boards: usize,
    /// The geometric mean of their predictions.
    pub predicted: f64,
    /// The geometric mean of their nodes.
    pub generated: f64,
    /// Processor time.
    pub nanoseconds_per_node: f64,
}

impl PatternDatabases {
    /// Predicts the nodes that each named catalogue generates in the trial, one at each step of the iterator. Its tables
    /// are built if need be. With `measure`, the iterations are run too.
    ///
    /// # Errors
    /// [`Error::Input`] unless the catalogues are for one size and goal, and the trial is within its limits. A step fails
    /// with [`Error::Input`] if the tables do not fit in memory, and as [`build`](Self::build) does.
    pub fn compare<'a>(
        &'a self,
        catalogues: &[(String, Catalogue)],
        trial: Trial,
        measure: bool,
    ) -> Result<impl Iterator<Item = Result<Comparison>> + use<'a>> {
        let (_, first) = catalogues.first().ok_or_else(|| Error::input("the partitions", "there are none"))?;
        let frame = Frame::with_blank_on(first.size, first.home);
        let plan = |(file, catalogue): &(String, Catalogue)| {
            Ok((file.clone(), user_plan(&frame, catalogue).map_err(|fault| fault.at(file))?))
        };
        let (plans, iterations) = (catalogues.iter().map(plan).collect::<Result<Vec<_>>>()?, trial.iterations(&frame)?);
        Ok(plans.into_iter().map(move |named| self.judge(named, &frame, &iterations, measure)))
    }

    fn judge(
        &self,
        (file, plan): (String, Plan),
        frame: &Frame,
        trial: &Iterations,
        measure: bool,
    ) -> Result<Comparison> {
        let (tables, bytes, settings) =
            (plan.name(), plan.resident_bytes(), self.settings_beside(trial.drawing_bytes(frame)));
        let engine = engine_for(frame, plan, &settings, &self.control).map_err(|fault| fault.at(&file))?;
        let predicted = trial.predict(&engine, &self.control)?;
        let measures = measure.then(|| trial.measure(&engine, &self.control)).transpose()?;
        let generated = |measure: &Option<Measure>| measure.as_ref().map(|measure| measure.generated);
        Ok(Comparison {
            file,
            tables,
            bytes,
            predicted: typical(predicted.iter().copied()),
            measured: measures.as_ref().and_then(|measures| summary(&predicted, measures)),
            measured_by_board: measures.map(|measures| measures.iter().map(generated).collect()),
            predicted_by_board: predicted,
        })
    }
}

fn summary(predicted: &[u64], measures: &[Option<Measure>]) -> Option<Measured> {
    let pairs = predicted.iter().zip(measures).filter_map(|(&nodes, measure)| Some((nodes, measure.as_ref()?)));
    let (predicted, whole): (Vec<u64>, Vec<&Measure>) = pairs.unzip();
    let nodes: u64 = whole.iter().map(|measure| measure.generated).sum();
    (!whole.is_empty()).then(|| Measured {
        boards: whole.len(),
        predicted: typical(predicted.into_iter()),
        generated: typical(whole.iter().map(|measure| measure.generated)),
        nanoseconds_per_node: whole.iter().map(|measure| measure.cpu_seconds).sum::<f64>() * 1e9 / nodes.max(1) as f64,
    })
}
