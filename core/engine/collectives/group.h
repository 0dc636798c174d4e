#pragma once

#include "core/base/message.h"
#include "core/engine/collectives/generation.h"
#include "core/recording/readings.h"

namespace paceline {

/// A collective has failed, or the supervisor has given its group up. What it was to write to is undefined, and may
/// still be written to.
struct GroupBroken : Failure {
    explicit GroupBroken(const std::string& cause);
};

/// A process group's collectives. They return once the host knows of their success, or throw GroupBroken. Ranks are
/// numbered by their seats.
class Group {
public:
    struct Sum {
        c10::intrusive_ptr<c10d::Work> work;
        Tensor sent;
        Tensor result;
    };
    /// Collectives under way.
    using Pending = std::vector<Sum>;

    /// A rank by itself.
    Group() = default;
    /// `memory` is where the backend wants its tensors. Those of another device go through a copy there.
    Group(GroupPointer group, at::Device memory, int generation, const RankServices& services)
        : group_(std::move(group)), memory_(memory), generation_(generation), services_(&services) {}

    /// Leaves this a rank by itself. A broken group can block in its destructor, so that runs on another thread.
    void abandon();
    /// Nobody should exit while a peer is still in its last collective. This one may fail for that very reason.
    void part() const;
    /// The same group for ranks whose generation is over. It breaks only by a lost connection, or a wait of `seconds`.
    [[nodiscard]] Group withPatience(double seconds) const;
    /// Throws if the supervisor has given the group up, or NCCL has reported an error.
    void check() const;

    [[nodiscard]] int rank() const { return group_ ? group_->getRank() : 0; }
    [[nodiscard]] int size() const { return group_ ? group_->getSize() : 1; }

    /// Starts summing `values` over the ranks. They are overwritten; `result` may be the same tensor, or of a wider
    /// type.
    void startSum(const Tensor& values, const Tensor& result, Pending& pending) const;
    void wait(Pending& pending) const;

    /// The ranks' tensors summed, or side by side along the last dimension, on this one's device.
    [[nodiscard]] Tensor summed(const Tensor& values) const;
    [[nodiscard]] Tensor joined(const Tensor& values) const;

    /// These two begin a transfer, for a Courier to see through.
    [[nodiscard]] Sum startSend(const Tensor& values, int groupRank) const;
    [[nodiscard]] Sum startReceive(at::IntArrayRef shape, at::TensorOptions options, int groupRank) const;
    [[nodiscard]] bool isOnDevice() const { return !memory_.is_cpu(); }

    /// The tensor of the rank at `seat`, on the CPU. `own` has its shape and type.
    [[nodiscard]] Tensor broadcastFrom(int groupRank, const Tensor& own) const;
    [[nodiscard]] std::vector<Tensor> gather(const Tensor& tensor) const;
    /// Only rank 0 gets them.
    [[nodiscard]] std::vector<Tensor> gatherOnFirst(const Tensor& tensor) const;
    [[nodiscard]] std::vector<std::vector<double>> gather(const std::vector<double>& values) const;

private:
    template <typename Start>
    void meet(const Start& start) const;
    void await(c10d::Work& work) const;
    [[nodiscard]] Tensor inOwnMemory(const Tensor& tensor) const;
    [[nodiscard]] std::vector<Tensor> roomForAll(const Tensor& like) const;

    GroupPointer group_;
    at::Device memory_ = at::kCPU;
    int generation_ = 0;
    std::optional<double> patienceSeconds_;
    const RankServices* services_ = nullptr;
};

} // namespace paceline
