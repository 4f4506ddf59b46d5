//! The other processes of an `mpirun`, for `bfs`.

use std::sync::Arc;

use crate::console::Console;
use crate::engine::search::Cluster;
use crate::plugins::Result;
use crate::status::Status;

/// The variables in which launchers give the number of ranks.
const SIZES: [&str; 2] = ["PMI_SIZE", "OMPI_COMM_WORLD_SIZE"];

/// Runs `search` in the job that this process was launched in, if it was.
///
/// A fault ends every rank, since the others would wait for ever for one that left quietly.
pub(crate) fn share(
    console: &Console,
    search: impl FnOnce(Option<Arc<dyn Cluster>>) -> Result<Status>,
) -> Result<Status> {
    let several = SIZES.iter().any(|name| std::env::var(name).is_ok_and(|size| size != "1"));
    if !several && std::env::var_os("PMIX_RANK").is_none() {
        return search(None);
    }
    #[cfg(feature = "mpi")]
    if let Some(job) = job::Job::join().map(Arc::new) {
        return match search(Some(job.clone())) {
            // The ranks stop at a limit together.
            Err(error) if Status::from(&error) != Status::Limit => job.abort(console.fail(&error)),
            outcome => outcome,
        };
    }
    console.warn(match cfg!(feature = "mpi") {
        true => "this MPI library cannot be used with threads, so each process searches alone",
        false => "this build lacks the feature `mpi`, so each process searches alone",
    });
    search(None)
}

#[cfg(feature = "mpi")]
mod job {
    use std::fmt;

    use itertools::Itertools;
    use mpi::Threading;
    use mpi::environment::Universe;
    use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Source};

    use super::{Cluster, Status};

    /// MPI counts in 32 bits.
    const MESSAGE_WORDS: usize = 1 << 27;

    pub(super) struct Job(Universe);

    impl Job {
        pub(super) fn join() -> Option<Self> {
            let (universe, threading) = mpi::initialize_with_threading(Threading::Funneled)?;
            (threading >= Threading::Funneled).then_some(Self(universe))
        }

        pub(super) fn abort(&self, status: Status) -> ! {
            self.0.world().abort(status as i32)
        }
    }

    impl Cluster for Job {
        fn rank(&self) -> usize {
            self.0.world().rank() as usize
        }

        fn ranks(&self) -> usize {
            self.0.world().size() as usize
        }

        fn exchange(&self, parcels: Vec<Vec<u64>>) -> Vec<Vec<u64>> {
            let world = self.0.world();
            let sent = parcels.iter().map(|own| own.len() as u64).collect_vec();
            let mut sizes = sent.clone();
            world.all_to_all_into(&sent[..], &mut sizes[..]);
            let mut received = sizes.iter().map(|&words| vec![0; words as usize]).collect_vec();
            mpi::request::scope(|scope| {
                let mut requests = Vec::new();
                for (parcel, rank) in parcels.iter().zip(0..) {
                    let to = world.process_at_rank(rank);
                    requests.extend(
                        parcel.chunks(MESSAGE_WORDS).map(|part| to.immediate_send(scope, part)),
                    );
                }
                for (parcel, rank) in received.iter_mut().zip(0..) {
                    let from = world.process_at_rank(rank);
                    requests.extend(
                        parcel
                            .chunks_mut(MESSAGE_WORDS)
                            .map(|part| from.immediate_receive_into(scope, part)),
                    );
                }
                requests.into_iter().for_each(|request| request.wait_without_status());
            });
            received
        }
    }

    impl Drop for Job {
        fn drop(&mut self) {
            if std::thread::panicking() {
                self.abort(Status::Fault);
            }
        }
    }

    impl fmt::Debug for Job {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(f, "rank {} of {}", self.rank(), self.ranks())
        }
    }
}
