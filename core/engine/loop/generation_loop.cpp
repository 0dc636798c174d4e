#include "core/engine/loop/generation_loop.h"

#include "core/engine/loop/rank_failure.h"
#include "core/engine/loop/trial.h"

#include <iostream>

namespace paceline {
namespace {

/// How long a rank waits for the next generation before it acts alone. A supervisor that is alive announces one sooner,
/// and a save would then only delay the regrouping.
constexpr double secondsBeforeSavingAlone = 2;

void printSaveFailure(const std::exception& error) {
    std::cerr << "The rank cannot save: " << reasonForFailure(error).english() << '\n';
}

/// The state of runGenerations(), which lasts from one generation to the next.
class GenerationLoop {
public:
    GenerationLoop(RankSpec& spec, Workload& workload, const RankServices& services, Rendezvous& rendezvous,
                   const Trainer::Callbacks& callbacks)
        : spec_(spec), workload_(workload), services_(services), rendezvous_(rendezvous), callbacks_(callbacks),
          modelGroup_(spec, workload, services) {
        if (!spec.isModelParallel()) {
            makeTrainer();
        }
    }

    void run() {
        services_.recorder.event(LoadedEvent{});
        while (std::optional<Generation> generation = awaitGeneration()) {
            const bool hasRunEnded = trainInGeneration(std::move(*generation));
            if (hasRunEnded) {
                return;
            }
        }
        endAlone();
    }

    /// Handles an exception from run(). Returns true if it was only a part of an orderly stop.
    bool handleFailure(const std::exception& error) {
        // When the machine shuts down, the data loader's processes get SIGTERM too, and die.
        const bool isPartOfStop = reasonForFailure(error).code == "loader_lost" && callbacks_.wantsStop();
        if (!isPartOfStop) {
            recordFailure(error, rankToBlame(error), spec_, services_.recorder);
        }
        try {
            leaveGeneration();
        } catch (const std::exception& leaveError) {
            // This happens when the GPU has failed. Other ranks may still be able to save.
            printSaveFailure(leaveError);
            if (trainer_) {
                trainer_->awaitOwnWrite();
            }
            return false;
        }
        if (isPartOfStop) {
            endAlone();
        } else {
            saveAloneOnce();
        }
        return isPartOfStop;
    }

private:
    [[nodiscard]] int rankToBlame(const std::exception& error) const {
        const auto* rankFailure = dynamic_cast<const RankFailure*>(&error);
        if (rankFailure == nullptr) {
            return spec_.rank;
        }
        return trainer_ ? trainer_->globalRank(rankFailure->rank) : rankFailure->rank;
    }

    void makeTrainer() { trainer_ = std::make_unique<Trainer>(spec_, workload_, modelGroup_, services_, callbacks_); }

    /// Returns nothing if the rank should end without the others, because it is abandoned or has been asked to stop.
    std::optional<Generation> awaitGeneration() {
        // Within this scope the heartbeat reports the rank as waiting, not as stuck.
        std::optional<Heartbeat::CollectiveScope> waiting(services_.heartbeat);
        const double waitingSince = services_.recorder.now();
        while (true) {
            if (std::optional<Generation> generation = rendezvous_.nextGeneration()) {
                return generation;
            }
            const bool isOverdue = services_.recorder.now() - waitingSince > secondsBeforeSavingAlone;
            // The ranks of a model-parallel replica must save together, so they do it only as they end.
            if (isOverdue && isDisconnected_ && !spec_.isModelParallel() && !saveAloneResult_.has_value()) {
                waiting.reset();
                saveAloneOnce();
                waiting.emplace(services_.heartbeat);
            }

            const int broken = services_.generationStatus.broken;
            const bool isNextForming = services_.generationStatus.newest > std::max(lastGeneration_, broken);
            const bool isLastDissolved = lastGeneration_ >= 0 && broken >= lastGeneration_;
            if (rendezvous_.isAbandoned()) {
                return std::nullopt;
            }
            const bool mayStopAlone = isOverdue || isLastDissolved;
            // If a new generation is forming, the ranks stop in that one, together.
            if (mayStopAlone && callbacks_.wantsStop() && !isNextForming) {
                return std::nullopt;
            }
        }
    }

    /// Returns true if the run has finished or stopped, and false if the rank should wait for another generation.
    bool trainInGeneration(Generation generation) {
        lastGeneration_ = generation.number;
        isDisconnected_ = false;
        saveAloneResult_.reset();
        try {
            generation = modelGroup_.enterGeneration(std::move(generation));
            // A model-parallel workload has its tensors only once the plan has been made, in the line above.
            if (!trainer_ && !spec_.profilesLayers) {
                makeTrainer();
            }
            if (spec_.trial) {
                runTrialAndEnd(generation);
                return true;
            }
            trainer_->enterGeneration(std::move(generation));
            if (trainer_->train()) {
                services_.recorder.event(EndedEvent{.finished = trainer_->isFinished()});
                trainer_->leaveAtRunEnd();
                return true;
            }
        } catch (const GroupBroken& failure) {
            if (spec_.trial) {
                throw;
            }
            isDisconnected_ = true;
            services_.recorder.event(DisconnectedEvent{.generation = lastGeneration_, .message = failure.reason()});
        }
        leaveGeneration();
        if (trainer_) {
            trainer_->throwIfUpdatesStopped();
        }
        return false;
    }

    /// If the trial only profiles the layers, the model-parallel group has done that already, as it made its plan.
    void runTrialAndEnd(const Generation& generation) {
        if (!spec_.profilesLayers) {
            trainer_->enterGeneration(generation); // This runs the checks that a real launch begins with.
            trainer_.reset();
            runTrial(spec_, workload_, modelGroup_, generation, services_);
        }
        services_.recorder.event(EndedEvent{.finished = true});
        modelGroup_.controlGroup().finalBarrier();
        Group(generation.controlGroup, at::kCPU, /*generation=*/0, services_).finalBarrier();
    }

    void leaveGeneration() {
        const Heartbeat::CollectiveScope waiting(services_.heartbeat);
        if (trainer_) {
            trainer_->leaveGeneration();
        }
        modelGroup_.leaveGeneration();
    }

    /// Tries to save without the other replicas, at most once after each generation. Returns whether that worked.
    bool saveAloneOnce() {
        if (!saveAloneResult_.has_value()) {
            saveAloneResult_ = false;
            try {
                saveAloneResult_ = trainer_ && !spec_.trial && trainer_->saveAlone();
            } catch (const std::exception& error) {
                printSaveFailure(error);
            }
        }
        return saveAloneResult_.value_or(false);
    }

    void endAlone() {
        const bool saved = saveAloneOnce();
        services_.recorder.event(EndedEvent{.finished = false, .alone = true, .saved = saved});
    }

    RankSpec& spec_;
    Workload& workload_;
    const RankServices& services_;
    Rendezvous& rendezvous_;
    const Trainer::Callbacks& callbacks_;
    ModelParallelGroup modelGroup_;
    std::unique_ptr<Trainer> trainer_;    ///< A trial has one only for the checks at the start.
    int lastGeneration_ = -1;             ///< The last generation that the rank has entered.
    bool isDisconnected_ = false;         ///< A collective of that generation has failed.
    std::optional<bool> saveAloneResult_; ///< It is empty until the rank has tried to save alone.
};

} // namespace

bool runGenerations(RankSpec& spec, Workload& workload, const RankServices& services, Rendezvous& rendezvous,
                    const Trainer::Callbacks& callbacks) {
    auto loop = std::make_unique<GenerationLoop>(spec, workload, services, rendezvous, callbacks);
    try {
        loop->run();
        return true;
    } catch (const std::exception& error) {
        // The loop is kept until the process ends. Destroying it could wait for an all-reduce whose peers are gone.
        static GenerationLoop* failedLoop = nullptr;
        failedLoop = loop.release();
        return failedLoop->handleFailure(error);
    }
}

} // namespace paceline
