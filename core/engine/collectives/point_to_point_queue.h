#pragma once

#include "core/engine/collectives/group.h"

#include <atomic>
#include <memory>

namespace paceline {

/// Asynchronous sends and receives between ranks of a group, for the activations and gradients of a pipeline. Tensors
/// between two ranks arrive in the order in which they were sent.
///
/// A Gloo transfer can't be polled, and a wait for it that times out closes the whole group. So the training thread
/// never waits for the backend itself. Two background threads do, one for sends and one for receives. They are
/// detached, and are left behind if the group breaks.
class PointToPointQueue {
public:
    /// One send or receive. A background thread fills in `endSeconds` and `failure`, and then sets `isDone`.
    struct Transfer {
        Group::Operation operation;
        double startSeconds = 0; ///< On the run's clock. It is set only for a send.
        double endSeconds = 0;   ///< On the run's clock.
        std::atomic<bool> isDone = false;
        std::optional<std::string> failure;
    };
    using Handle = std::shared_ptr<Transfer>;

    PointToPointQueue(Group group, const RankServices& services);
    PointToPointQueue(const PointToPointQueue&) = delete;
    PointToPointQueue& operator=(const PointToPointQueue&) = delete;
    ~PointToPointQueue();

    /// Starts a send to a group rank. `values` must not change until the transfer is done.
    [[nodiscard]] Handle send(const Tensor& values, int destination);
    /// Starts a receive from a group rank.
    [[nodiscard]] Handle receive(at::IntArrayRef shape, at::TensorOptions options, int source);
    /// The same, into a contiguous tensor that is on the backend's device already.
    [[nodiscard]] Handle receiveInto(const Tensor& target, int source);
    /// Waits for a transfer. For a receive, it returns the tensor on the backend's device. Throws GroupBroken.
    Tensor await(const Handle& transfer);

private:
    struct Direction;
    struct SharedState;

    Handle enqueue(Direction& direction, Group::Operation operation, double startSeconds);

    Group group_;
    const RankServices& services_;
    std::shared_ptr<SharedState> shared_;
};

} // namespace paceline
