#include "core/engine/pipeline/model_parallel_group.h"

#include "core/engine/collectives/gather.h"
#include "core/engine/pipeline/layer_profiling.h"

namespace paceline {
namespace {

GroupPointer formed(const Generation& generation, const std::string& name, const std::vector<int>& ranks,
                    bool forTensors) {
    GroupPointer group = ranks.size() > 1 ? generation.form(name, ranks, forTensors) : GroupPointer();
    if (ranks.size() > 1 && !group) {
        throw GroupBroken({});
    }
    return group;
}

class Evaluator : public ExecutionObserver {
public:
    explicit Evaluator(Heartbeat& heartbeat) : heartbeat_(heartbeat) {}

    void begin(SpanKind /*phase*/) override { heartbeat_.enter(SpanKind::Evaluation); }
    Seed scored(const Scored& scored, int64_t samples, bool counts) override {
        const Tensor weight = scored.weight.defined() ? scored.weight : at::scalar_tensor(samples, at::kDouble);
        for (const auto& [name, value] : counts ? scored.metrics : NamedTensors()) {
            const Tensor own = weight.to(value.device(), at::kDouble);
            const Tensor term = at::stack({at::where(own > 0, value * own, 0), own});
            sums_[name] = sums_[name].defined() ? sums_[name] + term : term;
        }
        return {};
    }

    [[nodiscard]] std::vector<Reading> means() const {
        std::vector<Reading> readings;
        for (const auto& [name, sum] : sums_) {
            const std::vector<double> values = valuesOf(sum);
            readings.push_back({name, 0, values[0] / values[1], values[1]});
        }
        return readings;
    }

private:
    Heartbeat& heartbeat_;
    NamedTensors sums_;
};

} // namespace

ModelParallelGroup::ModelParallelGroup(const RankSpec& spec, Workload& workload, const RankServices& services)
    : spec_(spec), workload_(workload), services_(services), ranks_{spec.rank} {
    for (const std::vector<int>& replica : spec.parallel.replicas) {
        if (const auto own = std::ranges::find(replica, spec.rank); own != replica.end()) {
            ranks_ = replica;
            member_ = static_cast<int>(own - replica.begin());
        }
    }
}

Group ModelParallelGroup::form(const Generation& generation, const std::string& name, const Members& members,
                               bool forTensors) const {
    std::vector<int> ranks;
    std::ranges::for_each(members, [&](int member) { ranks.push_back(ranks_[static_cast<size_t>(member)]); });
    return {formed(generation, c10::str(name, "-of-", ranks_.front()), ranks, forTensors),
            at::Device(forTensors && spec_.averaging.nccl ? spec_.device : "cpu"), generation.number, services_};
}

Generation ModelParallelGroup::enter(Generation whole) {
    if (!isModelParallel()) {
        return whole;
    }
    world_ = Group(std::move(whole.control), at::kCPU, whole.number, services_);
    Generation alike{whole.number, {}, {}, {}, {}};
    for (size_t groupRank = 0; groupRank < whole.ranks.size(); ++groupRank) {
        for (const std::vector<int>& replica : spec_.parallel.replicas) {
            if (replica.front() == whole.ranks[groupRank]) {
                alike.ranks.push_back(replica[static_cast<size_t>(member_)]);
                alike.shares.push_back(whole.shares[groupRank]);
            }
        }
    }
    Members all(ranks_.size());
    std::iota(all.begin(), all.end(), 0);
    whole.form = [this, form = whole.form](const auto&... arguments) {
        const Heartbeat::CollectiveScope collective(services_.heartbeat, false);
        return form(arguments...);
    };
    control_ = form(whole, "control", all, false);
    spare_.abandon();
    spare_ = form(whole, "spare", all, false);
    tensors_ = form(whole, "tensors", all, true);
    alike.control = formed(whole, c10::str("control-part-", member_), alike.ranks, false);
    alike.tensors = formed(whole, c10::str("tensors-part-", member_), alike.ranks, true);
    transferQueue_ = std::make_unique<PointToPointQueue>(tensors_, services_);
    static_cast<void>(allFind(true)); // NCCL wants a collective before a group's first transfer.

    replicas_ = Group(alike.tensors, at::Device(spec_.averaging.nccl ? spec_.device : "cpu"), whole.number, services_);
    const Survey survey{spec_,   workload_.partitionable(), services_, world_, whole.ranks, ranks_,
                        member_, *transferQueue_,           replicas_};
    survey.settle(basis_, plan_);
    groups_.assign(plan_->groups.size(), {});
    for (size_t number = 0; number < groups_.size(); ++number) {
        if (const Members& members = plan_->groups[number]; std::ranges::binary_search(members, member_)) {
            groups_[number] = members == all ? tensors_ : form(whole, c10::str("group-", number), members, true);
        }
    }
    executor_ =
        std::make_unique<Executor>(spec_, *plan_, member_, workload_.partitionable(), *transferQueue_, groups_, ranks_);
    return alike;
}

void ModelParallelGroup::leave() {
    executor_.reset();
    transferQueue_.reset();
    std::ranges::for_each(groups_, &Group::abandon);
    std::ranges::for_each(std::array{&world_, &control_, &tensors_, &replicas_}, &Group::abandon);
}

bool ModelParallelGroup::reconvene(const std::string& standing) {
    if (spare_.size() != std::ssize(ranks_)) { // The generation broke before this group had formed.
        return false;
    }
    const bool agree = !firstToDiffer(standing, spare_.withPatience(spec_.deadSeconds));
    control_ = spare_.withPatience(spec_.hangSeconds);
    return agree && !standing.empty();
}

Gather ModelParallelGroup::gatherer(const Group& replicas) const {
    return [this, &replicas](std::vector<double> own) {
        const Gathered members = control_.size() > 1 ? control_.gather(own) : Gathered{own};
        own = members.front();
        for (const std::vector<double>& other : members) {
            std::ranges::transform(own, other, own.begin(), [](double a, double b) {
                return std::isnan(b) || std::abs(b) > std::abs(a) ? b : a;
            });
        }
        return replicas.gather(own);
    };
}

bool ModelParallelGroup::allFind(bool found) const {
    if (tensors_.size() == 1) {
        return found;
    }
    const at::TensorOptions options = at::TensorOptions(at::kFloat).device(spec_.averaging.nccl ? spec_.device : "cpu");
    return tensors_.summed(at::full({1}, found ? 0 : 1, options)).item<float>() == 0;
}

std::vector<Reading> ModelParallelGroup::evaluate(int64_t first, const std::vector<int64_t>& pieces,
                                                  const std::function<bool()>& goesOn) const {
    Evaluator evaluator(services_.heartbeat);
    workload_.partitionable().setEvaluating(true);
    try {
        for (const int64_t samples : pieces) {
            executor_->execute({Pass::Purpose::Evaluation, std::exchange(first, first + samples), samples, spec_.seed},
                               evaluator);
            if (!allFind(goesOn())) {
                break;
            }
        }
    } catch (const std::exception&) {
        workload_.partitionable().setEvaluating(false);
        throw;
    }
    workload_.partitionable().setEvaluating(false);
    return evaluator.means();
}

} // namespace paceline
