#pragma once

// A c10d backend that behaves as ProcessGroupNCCL does, and moves its bytes with Gloo.
//
// - A collective is a kernel on the communicator's own stream. Its wait() only makes the current stream follow that.
// - A kernel whose peer is gone runs until the communicator is aborted.
// - An aborted collective looks finished. The peers' kernels end too, with a wrong result and without an error.
// - Two communicators that are busy for two threads at once can deadlock on a GPU. Here that throws.

#include "tests/gpu/fake/streams.h"

#include <torch/csrc/distributed/c10d/Backend.hpp>
#include <torch/csrc/distributed/c10d/Store.hpp>

namespace fake_gpu {

struct Communicator;

class FakeNccl : public c10d::Backend {
public:
    using WorkPointer = c10::intrusive_ptr<c10d::Work>;
    using Tensors = std::vector<at::Tensor>;

    FakeNccl(const c10::intrusive_ptr<c10d::Store>& store, const c10::intrusive_ptr<c10d::Backend>& gloo);

    // NOLINTNEXTLINE(readability-const-return-type): PyTorch declares it so
    [[nodiscard]] const std::string getBackendName() const override { return "fake_nccl"; }
    WorkPointer allreduce(Tensors& tensors, const c10d::AllreduceOptions& options) override;
    WorkPointer broadcast(Tensors& tensors, const c10d::BroadcastOptions& options) override;
    WorkPointer allgather(std::vector<Tensors>& outputs, Tensors& inputs,
                          const c10d::AllgatherOptions& options) override;
    WorkPointer send(Tensors& tensors, int destination, int tag) override;
    WorkPointer recv(Tensors& tensors, int source, int tag) override;
    void abort() override;
    c10d::ErrorType getError() override;
    void setSequenceNumberForGroup() override {}
    uint64_t getSequenceNumberForGroup() override { return 0; }

private:
    /// Starts the Gloo operation on host copies of the inputs and the outputs.
    using Transfer = std::function<WorkPointer(c10d::Backend& gloo, Tensors& inputs, Tensors& outputs)>;

    WorkPointer launch(const Tensors& inputs, const Tensors& outputs, bool isCollective, const Transfer& transfer);

    std::shared_ptr<Communicator> communicator_;
};

} // namespace fake_gpu
