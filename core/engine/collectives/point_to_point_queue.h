#pragma once

#include "core/engine/collectives/group.h"

namespace paceline {

/// Sends tensors between two ranks of a group while training goes on. Between a pair they arrive in order.
///
/// On Gloo a transfer can't be polled, and a wait that times out closes the group. So two threads do the waiting, and
/// are left behind if the group breaks.
class PointToPointQueue {
public:
    struct Parcel {
        Group::Sum transfer;
        double start = 0; ///< On the run's clock.
        double end = 0;
        std::atomic<bool> isDone = false;
        std::optional<std::string> failure;
    };
    using Ticket = std::shared_ptr<Parcel>;

    PointToPointQueue(Group group, const RankServices& services);
    PointToPointQueue(const PointToPointQueue&) = delete;
    PointToPointQueue& operator=(const PointToPointQueue&) = delete;
    ~PointToPointQueue();

    /// `values` must stay as they are until it is done.
    [[nodiscard]] Ticket send(const Tensor& values, int groupRank);
    [[nodiscard]] Ticket receive(at::IntArrayRef shape, at::TensorOptions options, int groupRank);
    /// Returns what was received, in the group's memory. Throws GroupBroken.
    Tensor await(const Ticket& ticket);

private:
    struct Desk;

    Ticket post(Group::Sum transfer, double start, size_t queue);

    Group group_;
    const RankServices& services_;
    std::shared_ptr<Desk> desk_;
};

} // namespace paceline
