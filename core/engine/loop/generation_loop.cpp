#include "core/engine/loop/generation_loop.h"

#include "core/engine/loop/rank_failure.h"
#include "core/engine/loop/trial.h"

#include <iostream>

namespace paceline {
namespace {

/// A supervisor that is there answers sooner, and then saving would only hold the regrouping up.
constexpr double secondsBeforeSavingAlone = 2;

class Member {
public:
    Member(RankSpec& spec, Workload& workload, const RankServices& services, Rendezvous& rendezvous,
           const Trainer::Outside& outside)
        : spec_(spec), workload_(workload), services_(services), rendezvous_(rendezvous), outside_(outside),
          modelGroup_(spec, workload, services) {
        if (!spec.isModelParallel()) {
            makeTrainer();
        }
    }

    void run() {
        services_.recorder.event("loaded");
        while (std::optional<Generation> generation = awaitGeneration()) {
            if (trainIn(std::move(*generation))) {
                return;
            }
        }
        endAlone();
    }

    /// Returns whether the rank has ended in order after all.
    bool handleFailure(const std::exception& error) {
        // A shutdown sends SIGTERM to the loader processes too.
        const bool isPartOfStop = reasonForFailure(error).code == "loader_lost" && outside_.wantsStop();
        if (!isPartOfStop) {
            const auto* ofGroupRank = dynamic_cast<const RankFailure*>(&error);
            recordFailure(error, ofGroupRank != nullptr ? rankAt(ofGroupRank->rank) : spec_.rank, services_.recorder);
        }
        try {
            leave();
        } catch (const std::exception& second) { // As when its GPU has failed. Other ranks may be able to save.
            std::cerr << "The rank cannot save: " << reasonForFailure(second).english() << '\n';
            return false;
        }
        if (isPartOfStop) {
            endAlone();
        } else {
            saveAlone();
        }
        return isPartOfStop;
    }

private:
    [[nodiscard]] int rankAt(int groupRank) const { return trainer_ ? trainer_->rankAt(groupRank) : groupRank; }

    void makeTrainer() { trainer_ = std::make_unique<Trainer>(spec_, workload_, modelGroup_, services_, outside_); }

    void endTrial(const Generation& generation) {
        if (!spec_.survey) {
            trainer_->enter(generation);
            trainer_.reset();
            runTrial(spec_, workload_, modelGroup_, generation, services_);
        }
        services_.recorder.event("ended", JsonText().add("finished", true));
        modelGroup_.control().part();
        Group(generation.control, at::kCPU, 0, services_).part();
    }

    std::optional<Generation> awaitGeneration() {
        std::optional<Heartbeat::CollectiveScope> collective(services_.heartbeat);
        const double since = services_.recorder.now();
        while (true) {
            if (std::optional<Generation> generation = rendezvous_.next()) {
                return generation;
            }
            const bool overdue = services_.recorder.now() - since > secondsBeforeSavingAlone;
            // The members of a divided model must save together, so they do it only as they end.
            if (overdue && disconnected_ && !spec_.isModelParallel() && !saved_) {
                collective.reset();
                saveAlone();
                collective.emplace(services_.heartbeat);
            }
            // While a new generation is forming, the ranks stop in that one, together.
            const int broken = services_.generationStatus.broken;
            const bool awaited = services_.generationStatus.newest > std::max(last_, broken);
            const bool dissolved = last_ >= 0 && broken >= last_;
            if (rendezvous_.isForsaken() || ((overdue || dissolved) && outside_.wantsStop() && !awaited)) {
                return std::nullopt;
            }
        }
    }

    /// True at the run's end.
    bool trainIn(Generation generation) {
        last_ = generation.number;
        disconnected_ = false;
        saved_.reset();
        try {
            generation = modelGroup_.enter(std::move(generation));
            if (!trainer_ && !spec_.survey) { // Only now has a divided model its tensors.
                makeTrainer();
            }
            if (spec_.trial) {
                endTrial(generation);
                return true;
            }
            trainer_->enter(std::move(generation));
            if (trainer_->train()) {
                services_.recorder.event("ended", JsonText().add("finished", trainer_->isFinished()));
                trainer_->part();
                return true;
            }
        } catch (const GroupBroken& failure) {
            if (spec_.trial) {
                throw;
            }
            disconnected_ = true;
            services_.recorder.event("stranded", JsonText().add("generation", last_).add("message", failure.reason()));
        }
        leave();
        if (trainer_) {
            trainer_->checkNotGivenUp();
        }
        return false;
    }

    void leave() {
        const Heartbeat::CollectiveScope collective(services_.heartbeat);
        if (trainer_) {
            trainer_->leave();
        }
        modelGroup_.leave();
    }

    /// It tries once after each generation, and returns whether that worked.
    bool saveAlone() {
        if (!saved_) {
            saved_ = false;
            try {
                saved_ = trainer_ && !spec_.trial && trainer_->saveAlone();
            } catch (const std::exception& error) {
                std::cerr << "The rank cannot save: " << reasonForFailure(error).english() << '\n';
            }
        }
        return saved_.value_or(false);
    }

    void endAlone() {
        const bool saved = saveAlone();
        services_.recorder.event("ended", JsonText().add("finished", false).add("alone", true).add("saved", saved));
    }

    RankSpec& spec_;
    Workload& workload_;
    const RankServices& services_;
    Rendezvous& rendezvous_;
    const Trainer::Outside& outside_;
    ModelParallelGroup modelGroup_;
    std::unique_ptr<Trainer> trainer_; ///< A trial has it only for its checks.
    int last_ = -1;
    bool disconnected_ = false;
    std::optional<bool> saved_; ///< Empty until it has tried to save alone.
};

} // namespace

bool takePart(RankSpec& spec, Workload& workload, const RankServices& services, Rendezvous& rendezvous,
              const Trainer::Outside& outside) {
    auto member = std::make_unique<Member>(spec, workload, services, rendezvous, outside);
    try {
        member->run();
        return true;
    } catch (const std::exception& error) {
        // It stays until the process ends: destroying it could wait for a round whose peers are gone.
        static Member* failed = nullptr;
        failed = member.release();
        return failed->handleFailure(error);
    }
}

} // namespace paceline
