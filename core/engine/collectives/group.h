#pragma once

#include "core/base/message.h"
#include "core/engine/collectives/generation.h"
#include "core/recording/readings.h"

namespace paceline {

/// Thrown when a collective has failed, or the supervisor has declared its generation broken. The collective's output
/// tensors are then undefined, and the backend may still write to them.
struct GroupBroken : Failure {
    explicit GroupBroken(const std::string& cause);
};

/// Wraps a c10d process group so that a lost rank causes an exception and not a hang.
///
/// A collective returns only once the host knows that it has succeeded. While it waits, it keeps checking whether the
/// supervisor has declared the generation broken. On that or any other failure it throws GroupBroken. Every rank in
/// this interface is a group rank: an index within this group.
///
/// When one rank aborts an NCCL collective, its neighbours' kernels may end with a wrong result and without an error.
/// So the ranks confirm each one with a barrier over Gloo, which a rank enters only if its own side was not aborted.
class Group {
public:
    /// An asynchronous all-reduce, send or receive, with the tensors that must live until it has finished.
    struct Operation {
        c10::intrusive_ptr<c10d::Work> work = {};
        Tensor sent = {};
        Tensor result = {};
    };
    /// All-reduces that have been started and not yet waited for.
    using Pending = std::vector<Operation>;

    /// Makes a group of this rank alone, whose collectives don't communicate.
    Group() = default;
    /// `backendDevice` is where the backend wants its tensors. A tensor on another kind of device is copied there.
    Group(GroupPointer processGroup, at::Device backendDevice, int generation, const RankServices& services)
        : processGroup_(std::move(processGroup)), backendDevice_(backendDevice), generation_(generation),
          services_(&services) {}

    /// Drops the process group, which leaves a group of this rank alone. A broken process group can block in its
    /// destructor, so that runs on a detached thread.
    void abandon();
    /// Returns the same group for use after its generation has ended. The result ignores the supervisor, and breaks
    /// only if a connection is lost or a wait takes longer than `seconds`.
    [[nodiscard]] Group withTimeout(double seconds) const;
    /// Returns the same group, but with NCCL collectives that aren't confirmed. Their results must not be applied until
    /// all ranks have gone through a collective that is.
    [[nodiscard]] Group withoutConfirmation() const;
    /// Throws GroupBroken if the generation is broken, the timeout has passed, or NCCL has reported an error.
    void throwIfBroken() const;

    [[nodiscard]] int rank() const { return processGroup_ ? processGroup_->getRank() : 0; }
    [[nodiscard]] int size() const { return processGroup_ ? processGroup_->getSize() : 1; }
    /// True for NCCL, whose tensors are on a GPU, and false for Gloo.
    [[nodiscard]] bool isOnDevice() const { return !backendDevice_.is_cpu(); }

    /// Returns the sum of the ranks' tensors as a new tensor, on the device of `values`.
    [[nodiscard]] Tensor allReduce(const Tensor& values) const;
    /// Starts summing `values` over the ranks, and may overwrite them. `result` has the sum after wait(). It may be the
    /// same tensor as `values`, or one of a wider type.
    void startAllReduce(const Tensor& values, const Tensor& result, Pending& pending) const;
    /// Finishes the all-reduces in `pending`, and empties that list even if one of them fails.
    ///
    /// This blocks the host under NCCL too, where PyTorch would only order the streams. Otherwise the optimiser's step
    /// would be queued behind an all-reduce that may yet fail.
    void wait(Pending& pending) const;

    /// Returns every rank's tensor. `tensor` must be on the backend's device, and have the same shape on all ranks.
    [[nodiscard]] std::vector<Tensor> allGather(const Tensor& tensor) const;
    /// Returns every rank's numbers, of which all must have equally many. It works only on the CPU.
    [[nodiscard]] std::vector<std::vector<double>> allGather(const std::vector<double>& values) const;
    /// Returns the ranks' tensors concatenated along the last dimension, on the device of `values`.
    [[nodiscard]] Tensor allGatherConcatenated(const Tensor& values) const;
    /// Returns every rank's tensor on the rank `destination`, and an empty list on the others.
    [[nodiscard]] std::vector<Tensor> gather(int destination, const Tensor& tensor) const;
    /// Returns the tensor of the rank `source`, on the CPU. On the other ranks, `tensor` only gives the shape and type.
    [[nodiscard]] Tensor broadcast(int source, const Tensor& tensor) const;
    /// Like broadcast(), but only the `receivers` get the values. On any other rank the result is undefined.
    [[nodiscard]] Tensor multicast(int source, const std::vector<int>& receivers, const Tensor& tensor) const;

    /// Returns once all ranks have called it. It works only on the CPU.
    void barrier() const;
    /// A barrier before the process exits, so that no rank leaves while a peer is still in its last collective. It
    /// ignores failure, since a peer may exit before this very barrier has finished here.
    void finalBarrier() const;

    /// Starts sending to one rank. A PointToPointQueue waits for the result.
    [[nodiscard]] Operation startSend(const Tensor& values, int destination) const;
    /// Starts receiving from one rank, into a new tensor on the backend's device. A PointToPointQueue waits for it.
    [[nodiscard]] Operation startReceive(at::IntArrayRef shape, at::TensorOptions options, int source) const;
    /// The same, into a contiguous tensor that is on the backend's device already.
    [[nodiscard]] Operation startReceiveInto(const Tensor& target, int source) const;

private:
    /// Calls `start`, which returns a c10d::Work, and waits for that work to succeed.
    template <typename Start>
    void runCollective(const Start& start) const;
    void awaitSuccess(c10d::Work& work) const;
    void confirm() const;
    [[nodiscard]] Tensor toBackendDevice(const Tensor& tensor) const;
    [[nodiscard]] std::vector<Tensor> emptyForEachRank(const Tensor& like) const;

    GroupPointer processGroup_; ///< Null for a rank alone.
    at::Device backendDevice_ = at::kCPU;
    int generation_ = 0;
    bool confirms_ = true;
    std::optional<double> timeoutSeconds_;
    const RankServices* services_ = nullptr;
};

} // namespace paceline
