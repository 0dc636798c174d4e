#include "tests/gpu/fake/collectives.h"

#include "tests/gpu/fake/memory.h"

#include <ATen/ATen.h>
#include <c10/core/StreamGuard.h>

#include <future>
#include <map>
#include <thread>

namespace fake_gpu {

/// What the backend shares with its kernels and its threads.
struct Communicator {
    c10::intrusive_ptr<c10d::Store> store;
    c10::intrusive_ptr<c10d::Backend> gloo;
    c10::Stream stream = newStream();
    std::atomic<int64_t> launchedCollectives = 0;
    std::atomic<int64_t> abortedByPeer = 0; ///< How many collectives a peer had launched when it aborted.
    std::atomic<bool> isAborted = false;
    std::atomic<bool> hasFailed = false;
    std::atomic<int> unfinishedKernels = 0;
};

namespace {

using Tensors = FakeNccl::Tensors;

constexpr const char* abortKey = "aborted";
constexpr std::chrono::milliseconds abortPollInterval(20);
constexpr std::chrono::milliseconds kernelPollInterval(1);
/// This has the form of PyTorch's message, with NCCL's own cause in its last lines.
constexpr const char* remoteError = "NCCL error: remote process exited or there was a network error, NCCL version 0.0\n"
                                    "ncclRemoteError: A call failed possibly due to a network error.\n"
                                    "Last error:\nsocketProgress: Connection closed by remote peer";

/// Tells the peers of an abort, and learns of theirs. It needs a thread, since the store's host may be frozen.
void exchangeAborts(const std::shared_ptr<Communicator>& communicator) {
    c10d::Store& store = *communicator->store;
    try {
        while (!communicator->isAborted && communicator.use_count() > 1) {
            std::this_thread::sleep_for(abortPollInterval);
            if (communicator->unfinishedKernels > 0 && store.check({abortKey})) {
                communicator->abortedByPeer = std::stoll(store.get_to_str(abortKey));
            }
        }
        if (communicator->isAborted) {
            store.set(abortKey, std::to_string(communicator->launchedCollectives));
        }
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the store has gone with its rank
    }
}

void checkLaunchOrder(const std::shared_ptr<Communicator>& launching) {
    static std::mutex mutex;
    static std::map<const Communicator*, std::pair<std::weak_ptr<Communicator>, std::thread::id>> lastLaunches;
    const std::lock_guard lock(mutex);
    lastLaunches[launching.get()] = {launching, std::this_thread::get_id()};
    for (const auto& [address, launch] : lastLaunches) {
        const std::shared_ptr<Communicator> other = launch.first.lock();
        const bool isBusy = other && other->unfinishedKernels > 0 && !other->isAborted;
        TORCH_CHECK(!isBusy || launch.second == std::this_thread::get_id(),
                    "Two threads drive two communicators, so the ranks' launch orders may differ");
    }
}

/// Returns whether the transfer has succeeded. Otherwise it returns once this rank or a peer has aborted.
bool awaitTransfer(Communicator& communicator, const FakeNccl::WorkPointer& transfer, int64_t collectiveNumber) {
    // Gloo can't be interrupted, so the thread that waits for it is left behind after an abort.
    std::packaged_task<void()> wait([transfer] { transfer->wait(); });
    std::future<void> done = wait.get_future();
    std::thread(std::move(wait)).detach();
    while (!communicator.isAborted && communicator.abortedByPeer < collectiveNumber) {
        if (!done.valid()) {
            std::this_thread::sleep_for(kernelPollInterval);
        } else if (done.wait_for(kernelPollInterval) == std::future_status::ready) {
            try {
                done.get();
                return true;
            } catch (const std::exception&) {
                communicator.hasFailed = true;
                // In the mode CleanUpOnly, PyTorch's watchdog aborts a communicator that has failed.
                const char* mode = std::getenv("TORCH_NCCL_ASYNC_ERROR_HANDLING");
                communicator.isAborted = mode != nullptr && std::string_view(mode) == "2";
            }
        }
    }
    return false;
}

class FakeWork : public c10d::Work {
public:
    FakeWork(std::shared_ptr<Communicator> communicator, Tensors inputs, Tensors outputs)
        : communicator_(std::move(communicator)), position_(queueOf(communicator_->stream).end()),
          inputs_(std::move(inputs)), outputs_(std::move(outputs)) {}
    FakeWork(const FakeWork&) = delete;
    FakeWork& operator=(const FakeWork&) = delete;
    /// The tensors of a work that nobody has waited for stay allocated until its kernel has ended.
    ~FakeWork() override {
        for (const Tensors* tensors : {&inputs_, &outputs_}) {
            for (const at::Tensor& tensor : isAwaited_ ? Tensors() : *tensors) {
                recordStream(tensor.storage().data_ptr(), communicator_->stream);
            }
        }
    }

    bool isCompleted() override {
        throwIfKernelFailed();
        return communicator_->hasFailed || queueOf(communicator_->stream).poll(position_);
    }
    [[nodiscard]] std::exception_ptr exception() const override {
        return communicator_->hasFailed ? std::make_exception_ptr(std::runtime_error(remoteError)) : nullptr;
    }
    bool wait(std::chrono::milliseconds /*timeout*/) override {
        currentQueue().follow(queueOf(communicator_->stream), position_);
        isAwaited_ = true;
        return true;
    }
    Tensors result() override { return outputs_; }
    c10::intrusive_ptr<c10::ivalue::Future> getFuture() override {
        auto future = c10::make_intrusive<c10::ivalue::Future>(c10::ListType::ofTensors(), std::vector{device});
        const c10::StreamGuard guard(communicator_->stream);
        future->markCompleted(outputs_);
        return future;
    }

private:
    std::shared_ptr<Communicator> communicator_;
    uint64_t position_;
    Tensors inputs_;
    Tensors outputs_;
    bool isAwaited_ = false;
};

Tensors hostViews(const Tensors& tensors) {
    Tensors views;
    for (const at::Tensor& tensor : tensors) {
        TORCH_CHECK(!tensor.is_cpu() && tensor.is_non_overlapping_and_dense(), "Tensors must be CUDA and dense");
        views.push_back(hostView(tensor).as_strided({tensor.numel()}, {1}));
    }
    return views;
}

Tensors clones(Tensors tensors) {
    for (at::Tensor& tensor : tensors) {
        tensor = tensor.clone();
    }
    return tensors;
}

} // namespace

FakeNccl::FakeNccl(const c10::intrusive_ptr<c10d::Store>& store, const c10::intrusive_ptr<c10d::Backend>& gloo)
    : Backend(gloo->getRank(), gloo->getSize()), communicator_(std::make_shared<Communicator>()) {
    communicator_->store = store;
    communicator_->gloo = gloo;
    std::thread(exchangeAborts, communicator_).detach();
}

FakeNccl::WorkPointer FakeNccl::launch(const Tensors& inputs, const Tensors& outputs, bool isCollective,
                                       const Transfer& transfer) {
    TORCH_CHECK(!communicator_->isAborted, "NCCL communicator was aborted on rank ", getRank());
    checkLaunchOrder(communicator_);
    const int64_t number = isCollective ? ++communicator_->launchedCollectives : std::numeric_limits<int64_t>::max();
    ++communicator_->unfinishedKernels;
    Queue& queue = queueOf(communicator_->stream);
    queue.follow(currentQueue(), currentQueue().end());
    queue.launch([communicator = communicator_, transfer, number, from = hostViews(inputs), to = hostViews(outputs)] {
        Tensors sent = clones(from);
        Tensors received = clones(to);
        const bool succeeded = !communicator->isAborted &&
                               awaitTransfer(*communicator, transfer(*communicator->gloo, sent, received), number);
        for (size_t index = 0; index < to.size(); ++index) {
            to[index].copy_(succeeded ? received[index] : at::ones_like(to[index]));
        }
        --communicator->unfinishedKernels;
    });
    return c10::make_intrusive<FakeWork>(communicator_, inputs, outputs);
}

FakeNccl::WorkPointer FakeNccl::allreduce(Tensors& tensors, const c10d::AllreduceOptions& options) {
    return launch({}, tensors, /*isCollective=*/true,
                  [options](c10d::Backend& gloo, Tensors&, Tensors& sums) { return gloo.allreduce(sums, options); });
}

FakeNccl::WorkPointer FakeNccl::broadcast(Tensors& tensors, const c10d::BroadcastOptions& options) {
    return launch({}, tensors, /*isCollective=*/true,
                  [options](c10d::Backend& gloo, Tensors&, Tensors& all) { return gloo.broadcast(all, options); });
}

FakeNccl::WorkPointer FakeNccl::allgather(std::vector<Tensors>& outputs, Tensors& inputs,
                                          const c10d::AllgatherOptions& /*options*/) {
    return launch(inputs, outputs.at(0), /*isCollective=*/true, [](c10d::Backend& gloo, Tensors& own, Tensors& all) {
        std::vector<Tensors> lists = {all};
        return gloo.allgather(lists, own);
    });
}

FakeNccl::WorkPointer FakeNccl::send(Tensors& tensors, int destination, int tag) {
    return launch(tensors, {}, /*isCollective=*/false,
                  [=](c10d::Backend& gloo, Tensors& sent, Tensors&) { return gloo.send(sent, destination, tag); });
}

FakeNccl::WorkPointer FakeNccl::recv(Tensors& tensors, int source, int tag) {
    return launch({}, tensors, /*isCollective=*/false,
                  [=](c10d::Backend& gloo, Tensors&, Tensors& received) { return gloo.recv(received, source, tag); });
}

void FakeNccl::abort() {
    communicator_->isAborted = true;
}

c10d::ErrorType FakeNccl::getError() {
    return communicator_->hasFailed ? c10d::ErrorType::COMM_ERROR : c10d::ErrorType::SUCCESS;
}

} // namespace fake_gpu
