#include "core/engine/collectives/point_to_point_queue.h"

#include "core/base/confirmed_wait.h"

#include <condition_variable>

namespace paceline {

struct PointToPointQueue::Desk {
    std::mutex mutex;
    std::array<std::deque<Ticket>, 2> queues; ///< Sends and receives, so that neither holds the other up.
    std::array<std::condition_variable, 2> posted;
    std::condition_variable delivered;
    std::atomic<bool> closing = false;

    void serve(size_t queue, bool polled, const Recorder& recorder) {
        while (const Ticket ticket = next(queue)) {
            try {
                c10d::Work& work = *ticket->transfer.work;
                polled ? confirmedWait(work, true, [this] { TORCH_CHECK(!closing); }) : static_cast<void>(work.wait());
            } catch (const std::exception& error) {
                ticket->failure = error.what();
            }
            ticket->end = recorder.now();
            ticket->transfer.work.reset();
            ticket->transfer.sent.reset();
            {
                const std::lock_guard lock(mutex);
                ticket->isDone = true;
            }
            delivered.notify_all();
        }
    }

    Ticket next(size_t queue) {
        std::unique_lock lock(mutex);
        std::deque<Ticket>& own = queues.at(queue);
        posted.at(queue).wait(lock, [&] { return closing || !own.empty(); });
        Ticket ticket = own.empty() ? nullptr : own.front();
        own.erase(own.begin(), own.begin() + (ticket ? 1 : 0));
        return ticket;
    }
};

PointToPointQueue::PointToPointQueue(Group group, const RankServices& services)
    : group_(std::move(group)), services_(services), desk_(std::make_shared<Desk>()) {
    for (size_t queue = 0; queue < desk_->queues.size(); ++queue) {
        std::thread(&Desk::serve, desk_, queue, group_.isOnDevice(), std::cref(services.recorder)).detach();
    }
}

PointToPointQueue::~PointToPointQueue() {
    {
        const std::lock_guard lock(desk_->mutex);
        desk_->closing = true;
    }
    std::ranges::for_each(desk_->posted, &std::condition_variable::notify_one);
}

PointToPointQueue::Ticket PointToPointQueue::post(Group::Sum transfer, double start, size_t queue) {
    auto ticket = std::make_shared<Parcel>();
    ticket->transfer = std::move(transfer);
    ticket->start = start;
    {
        const std::lock_guard lock(desk_->mutex);
        desk_->queues.at(queue).push_back(ticket);
    }
    desk_->posted.at(queue).notify_one();
    return ticket;
}

PointToPointQueue::Ticket PointToPointQueue::send(const Tensor& values, int groupRank) {
    const double start = services_.recorder.now();
    return post(group_.startSend(values, groupRank), start, 0);
}

PointToPointQueue::Ticket PointToPointQueue::receive(at::IntArrayRef shape, at::TensorOptions options, int groupRank) {
    return post(group_.startReceive(shape, options, groupRank), 0, 1);
}

Tensor PointToPointQueue::await(const Ticket& ticket) {
    if (!ticket->isDone) {
        const Heartbeat::CollectiveScope collective(services_.heartbeat, false);
        std::unique_lock lock(desk_->mutex);
        while (!desk_->delivered.wait_for(lock, std::chrono::milliseconds(20), [&] { return ticket->isDone.load(); })) {
            group_.check();
        }
    }
    if (const std::optional<std::string>& failure = ticket->failure) {
        throw GroupBroken(*failure);
    }
    if (group_.isOnDevice()) { // An aborted transfer looks like a finished one.
        group_.check();
    }
    return ticket->transfer.result;
}

} // namespace paceline
