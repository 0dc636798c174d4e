#pragma once

#include "core/engine/libtorch.h"

namespace paceline {

using GroupPointer = c10::intrusive_ptr<c10d::ProcessGroup>;

/// A process group's collectives. One that fails throws a Failure with the code `peer_lost`, which tells the
/// supervisor to look for the cause on another rank.
class Group {
public:
    /// Collectives under way.
    using Pending = std::vector<c10::intrusive_ptr<c10d::Work>>;

    explicit Group(GroupPointer group) : group_(std::move(group)) {}

    [[nodiscard]] int rank() const { return group_->getRank(); }
    [[nodiscard]] int size() const { return group_->getSize(); }

    /// Starts summing `tensor` over the ranks, in place.
    void startSum(const Tensor& tensor, Pending& pending) const;
    /// On NCCL this orders the current stream after the work, and returns at once.
    static void wait(Pending& pending);

    void copyFromFirst(const Tensor& tensor) const;
    [[nodiscard]] std::vector<Tensor> gather(const Tensor& tensor) const;
    [[nodiscard]] std::vector<std::vector<double>> gather(const std::vector<double>& values) const;

private:
    GroupPointer group_;
};

} // namespace paceline
