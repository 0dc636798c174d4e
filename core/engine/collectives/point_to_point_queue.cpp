#include "core/engine/collectives/point_to_point_queue.h"

#include "core/base/confirmed_wait.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace paceline {

/// The sends or the receives that a background thread has yet to wait for. The two are kept apart, so that neither
/// holds up the other.
struct PointToPointQueue::Direction {
    std::deque<Handle> transfers;
    std::condition_variable enqueued;
};

/// What the background threads use. They share its ownership, since they may outlive the queue.
struct PointToPointQueue::SharedState {
    std::mutex mutex;
    Direction sends;
    Direction receives;
    std::condition_variable transferFinished;
    std::atomic<bool> closing = false;

    /// The body of a background thread. It waits for the transfers of one direction, in their order.
    void finishTransfers(Direction& direction, bool isNccl, const Recorder& recorder) {
        while (const Handle transfer = takeNext(direction)) {
            try {
                awaitBackend(*transfer->operation.work, isNccl);
            } catch (const std::exception& error) {
                transfer->failure = error.what();
            }
            transfer->endSeconds = recorder.now();
            transfer->operation.work.reset();
            transfer->operation.sent.reset();
            {
                const std::lock_guard lock(mutex);
                transfer->isDone = true;
            }
            transferFinished.notify_all();
        }
    }

    /// Blocks until there is a transfer. It returns null once the queue is closing and no transfer is left.
    Handle takeNext(Direction& direction) {
        std::unique_lock lock(mutex);
        direction.enqueued.wait(lock, [&] { return closing || !direction.transfers.empty(); });
        if (direction.transfers.empty()) {
            return nullptr;
        }
        Handle transfer = std::move(direction.transfers.front());
        direction.transfers.pop_front();
        return transfer;
    }

    void awaitBackend(c10d::Work& work, bool isNccl) const {
        if (isNccl) {
            confirmedWait(work, /*polled=*/true, [this] { TORCH_CHECK(!closing); });
        } else {
            work.wait();
        }
    }
};

PointToPointQueue::PointToPointQueue(Group group, const RankServices& services)
    : group_(std::move(group)), services_(services), shared_(std::make_shared<SharedState>()) {
    for (Direction* direction : {&shared_->sends, &shared_->receives}) {
        std::thread(&SharedState::finishTransfers, shared_, std::ref(*direction), group_.isOnDevice(),
                    std::cref(services.recorder))
            .detach();
    }
}

PointToPointQueue::~PointToPointQueue() {
    {
        const std::lock_guard lock(shared_->mutex);
        shared_->closing = true;
    }
    shared_->sends.enqueued.notify_one();
    shared_->receives.enqueued.notify_one();
}

PointToPointQueue::Handle PointToPointQueue::enqueue(Direction& direction, Group::Operation operation,
                                                     double startSeconds) {
    auto transfer = std::make_shared<Transfer>();
    transfer->operation = std::move(operation);
    transfer->startSeconds = startSeconds;
    {
        const std::lock_guard lock(shared_->mutex);
        direction.transfers.push_back(transfer);
    }
    direction.enqueued.notify_one();
    return transfer;
}

PointToPointQueue::Handle PointToPointQueue::send(const Tensor& values, int destination) {
    const double startSeconds = services_.recorder.now();
    return enqueue(shared_->sends, group_.startSend(values, destination), startSeconds);
}

PointToPointQueue::Handle PointToPointQueue::receive(at::IntArrayRef shape, at::TensorOptions options, int source) {
    return enqueue(shared_->receives, group_.startReceive(shape, options, source), /*startSeconds=*/0);
}

PointToPointQueue::Handle PointToPointQueue::receiveInto(const Tensor& target, int source) {
    return enqueue(shared_->receives, group_.startReceiveInto(target, source), /*startSeconds=*/0);
}

Tensor PointToPointQueue::await(const Handle& transfer) {
    constexpr std::chrono::milliseconds checkInterval(20);
    if (!transfer->isDone) {
        const Heartbeat::CollectiveScope waiting(services_.heartbeat, /*counted=*/false);
        const auto isDone = [&] { return transfer->isDone.load(); };
        std::unique_lock lock(shared_->mutex);
        while (!shared_->transferFinished.wait_for(lock, checkInterval, isDone)) {
            group_.throwIfBroken();
        }
    }
    if (const std::optional<std::string>& failure = transfer->failure) {
        throw GroupBroken(*failure);
    }
    // Under NCCL an aborted transfer looks like a finished one.
    if (group_.isOnDevice()) {
        group_.throwIfBroken();
    }
    return transfer->operation.result;
}

} // namespace paceline
