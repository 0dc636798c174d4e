#pragma once

#include "core/engine/libtorch.h"
#include "core/journal/pulse.h"
#include "core/journal/readings.h"

namespace paceline {

using GroupPointer = c10::intrusive_ptr<c10d::ProcessGroup>;

/// A process group's collectives. One that fails throws a Failure with the code `peer_lost`, which tells the
/// supervisor to look for the cause on another rank.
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
    Group(GroupPointer group, at::Device memory, Pulse& pulse)
        : group_(std::move(group)), memory_(memory), pulse_(&pulse) {}

    [[nodiscard]] int rank() const { return group_ ? group_->getRank() : 0; }
    [[nodiscard]] int size() const { return group_ ? group_->getSize() : 1; }

    /// Starts summing `values` over the ranks. They are overwritten; `result` may be the same tensor, or of a wider
    /// type.
    void startSum(const Tensor& values, const Tensor& result, Pending& pending) const;
    /// On NCCL this orders the current stream after the work, and returns at once.
    void wait(Pending& pending) const;

    void copyFromFirst(const Tensor& tensor) const;
    [[nodiscard]] std::vector<Tensor> gather(const Tensor& tensor) const;
    /// Only rank 0 gets them.
    [[nodiscard]] std::vector<Tensor> gatherOnFirst(const Tensor& tensor) const;
    [[nodiscard]] std::vector<std::vector<double>> gather(const std::vector<double>& values) const;
    [[nodiscard]] Gather gatherer() const {
        return [this](const std::vector<double>& own) { return gather(own); };
    }

private:
    template <typename Call>
    void meet(const Call& call) const;
    [[nodiscard]] Tensor inOwnMemory(const Tensor& tensor) const;
    [[nodiscard]] std::vector<Tensor> roomForAll(const Tensor& like) const;

    GroupPointer group_;
    at::Device memory_ = at::kCPU;
    Pulse* pulse_ = nullptr;
};

} // namespace paceline
