#include "core/engine/member.h"

#include "core/engine/trial.h"

namespace paceline {
namespace {

/// A supervisor that is there answers sooner, and then saving would only hold the regrouping up.
constexpr double secondsBeforeSavingAlone = 2;

class Member {
public:
    Member(RankSpec& spec, Workload& workload, const RankServices& services, Cohort& cohort,
           const Trainer::Outside& outside)
        : spec_(spec), workload_(workload), services_(services), cohort_(cohort), outside_(outside),
          team_(spec, workload, services) {
        if (!spec.isDivided()) {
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
        saveAlone();
        services_.recorder.event("ended",
                                 JsonText().add("finished", false).add("alone", true).add("saved", !spec_.isDivided()));
    }

    [[nodiscard]] int rankAt(int seat) const { return trainer_ ? trainer_->rankAt(seat) : seat; }

private:
    void makeTrainer() { trainer_ = std::make_unique<Trainer>(spec_, workload_, team_, services_, outside_); }

    void endTrial(const Generation& generation) {
        if (!spec_.survey) {
            trainer_->enter(generation);
            trainer_.reset();
            runTrial(spec_, workload_, team_, generation, services_);
        }
        services_.recorder.event("ended", JsonText().add("finished", true));
        team_.control().part();
        Group(generation.control, at::kCPU, 0, services_).part();
    }

    std::optional<Generation> awaitGeneration() {
        const Pulse::Meeting meeting(services_.pulse);
        const double since = services_.recorder.now();
        while (true) {
            if (std::optional<Generation> generation = cohort_.next()) {
                return generation;
            }
            const bool overdue = services_.recorder.now() - since > secondsBeforeSavingAlone;
            if (overdue && stranded_) {
                saveAlone();
            }
            // While a new generation is forming, the ranks stop in that one, together.
            const bool awaited = services_.tidings.newest > std::max(last_, services_.tidings.broken.load());
            if (cohort_.isForsaken() || (overdue && outside_.wantsStop() && !awaited)) {
                return std::nullopt;
            }
        }
    }

    /// True at the run's end.
    bool trainIn(Generation generation) {
        last_ = generation.number;
        stranded_ = saved_ = false;
        try {
            generation = team_.enter(std::move(generation));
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
            stranded_ = true;
            services_.recorder.event("stranded", JsonText().add("generation", last_).add("message", failure.reason()));
        }
        const Pulse::Meeting meeting(services_.pulse);
        if (trainer_) {
            trainer_->leave();
        }
        team_.leave();
        return false;
    }

    /// A part of a model makes no checkpoint.
    void saveAlone() {
        if (!std::exchange(saved_, true) && !spec_.isDivided()) {
            trainer_->saveAlone();
        }
    }

    RankSpec& spec_;
    Workload& workload_;
    const RankServices& services_;
    Cohort& cohort_;
    const Trainer::Outside& outside_;
    Team team_;
    std::unique_ptr<Trainer> trainer_; ///< A trial has it only for its checks.
    int last_ = -1;
    bool stranded_ = false;
    bool saved_ = false;
};

} // namespace

void takePart(RankSpec& spec, Workload& workload, const RankServices& services, Cohort& cohort,
              const Trainer::Outside& outside) {
    auto member = std::make_unique<Member>(spec, workload, services, cohort, outside);
    // After a failure it stays until the process ends: destroying it would wait for a round whose peers may be gone.
    static const Member* failed = nullptr;
    try {
        member->run();
    } catch (const RankFailure& failure) {
        failed = member.release();
        throw RankFailure(failed->rankAt(failure.rank), failure.reason());
    } catch (const std::exception&) {
        failed = member.release();
        throw;
    }
}

} // namespace paceline
