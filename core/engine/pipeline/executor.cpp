#include "core/engine/pipeline/executor.h"

#include "core/engine/common/device.h"
#include "core/engine/serialization/tensor_file.h"

namespace paceline {
namespace {

/// Returns the last layer op that reads each of a unit's values. The unit's outputs have none, as they outlive the
/// unit.
std::map<int, const LayerOp*> findLastReaders(const Unit& unit) {
    std::map<int, const LayerOp*> lastReaders;
    for (const LayerOp& layerOp : unit.layerOps) {
        for (const int value : layerOp.inputs) {
            lastReaders[value] = &layerOp;
        }
    }
    for (const int value : unit.outputs) {
        lastReaders.erase(value);
    }
    return lastReaders;
}

/// Returns the micro-batch with the random seed for one layer op.
///
/// Dropout is seeded by step, micro-batch and layer, and not by rank, so its masks don't depend on where a layer is
/// placed. The input and the loss keep the micro-batch's own seed, so that the first and last stage see the same batch.
Pass withLayerSeed(Pass microBatch, const LayerOp& layerOp) {
    if (layerOp.part != LayerPart::Input && layerOp.part != LayerPart::Loss) {
        microBatch.key = mixSeed(mixSeed(microBatch.key, layerOp.node), static_cast<int>(layerOp.part));
    }
    return microBatch;
}

} // namespace

Executor::Executor(const RankSpec& spec, const ExecutionPlan& plan, int member, Partitionable& model,
                   PointToPointQueue& transferQueue, const std::vector<Group>& groups,
                   const std::vector<int>& replicaRanks)
    : spec_(spec), plan_(plan), member_(member), model_(model), transferQueue_(transferQueue), groups_(groups),
      replicaRanks_(replicaRanks), device_(spec.device) {
    // All micro-batches have the same ops, so counting those of the first is enough.
    for (const Op& op : plan.ops[static_cast<size_t>(member)]) {
        if (op.microBatch != 0) {
            continue;
        }
        for (const int value : plan.reads(op)) {
            ++readerCounts_[{value, op.backward}];
        }
    }
}

void Executor::execute(const Pass& chunk, ExecutionObserver& observer) {
    observer_ = &observer;
    microBatches_.clear();
    int64_t first = chunk.first;
    for (const int64_t samples : spec_.parallel.microBatchSizes(chunk.samples)) {
        microBatches_.push_back(
            {.purpose = chunk.purpose, .first = first, .samples = samples, .key = mixSeed(chunk.key, first)});
        first += samples;
    }

    size_t nextToBegin = 0;
    for (const Op& op : plan_.ops[static_cast<size_t>(member_)]) {
        const bool lacksSamples = op.microBatch >= microBatches_.size();
        const bool isBackwardInValidation = op.backward && !chunk.isTraining();
        if (lacksSamples || isBackwardInValidation) {
            continue;
        }
        if (op.kind == OpKind::Compute && op.microBatch == nextToBegin) {
            const Autocast autocast(device_, spec_.precision);
            model_.beginPass(microBatches_[nextToBegin]);
            ++nextToBegin;
        }
        runOp(op);
    }

    const std::vector<PendingSend> sends = std::exchange(pendingSends_, {});
    for (const auto& [transfer, tag] : sends) {
        transferQueue_.await(transfer);
        observer.onSendFinished(transfer->startSeconds, transfer->endSeconds, tag);
    }
    savedForwards_.clear();
    TORCH_INTERNAL_ASSERT(slots_.empty(), "the plan left a value unread");
}

void Executor::runOp(const Op& op) {
    std::vector<Tensor> inputs;
    for (const int value : plan_.reads(op)) {
        inputs.push_back(readSlot(op, value));
    }
    if (op.kind != OpKind::Compute) {
        runExchange(op, inputs.empty() ? Tensor() : inputs.front());
        return;
    }
    const SpanKind phase = op.backward ? SpanKind::Backward : SpanKind::Forward;
    observer_->onPhaseBegin(phase);
    if (op.backward) {
        runBackward(op, inputs);
    } else {
        runForward(op, std::move(inputs));
    }
    observer_->onPhaseEnd(phase, spanTagOf(op));
}

void Executor::runForward(const Op& op, std::vector<Tensor> inputs) {
    const Unit& unit = plan_.unitOf(op);
    const bool isTraining = microBatches_[op.microBatch].isTraining();
    const auto needsGradient = [&](int value) { return isTraining && plan_.value(value).hasGradient; };

    // Each input becomes a leaf of the unit's own autograd graph.
    SavedForward saved;
    std::map<int, Tensor> values;
    for (size_t index = 0; index < inputs.size(); ++index) {
        const int value = unit.inputs[index];
        values[value] = inputs[index].detach().requires_grad_(needsGradient(value));
        saved.inputs.push_back(needsGradient(value) ? values[value] : Tensor());
    }
    inputs.clear();

    runLayerOps(op, values, saved);

    for (const int value : unit.outputs) {
        saved.outputs.push_back(values.at(value));
        writeSlot(op, value, {.tensor = saved.outputs.back().detach()});
    }
    const bool hasBackwardPass = saved.lossGradient.value.defined() || std::ranges::any_of(unit.outputs, needsGradient);
    if (hasBackwardPass) {
        savedForwards_[{op.microBatch, op.unit}] = std::move(saved);
    }
}

/// Runs a unit's layer ops. `values` has the unit's inputs before and its outputs after. A loss goes into `saved`.
void Executor::runLayerOps(const Op& op, std::map<int, Tensor>& values, SavedForward& saved) {
    const Unit& unit = plan_.unitOf(op);
    const int indexInGroup = plan_.indexInGroup(unit.group, member_);
    std::map<int, const LayerOp*> lastReaders = findLastReaders(unit);
    std::vector<Tensor> inputs;

    const Autocast autocast(device_, spec_.precision);
    for (const LayerOp& layerOp : unit.layerOps) {
        inputs.clear();
        for (const int value : layerOp.inputs) {
            inputs.push_back(values.at(value));
        }
        // A value is dropped at its last use, so that its memory is freed unless autograd has saved it.
        for (const int value : layerOp.inputs) {
            if (lastReaders[value] == &layerOp) {
                values.erase(value);
            }
        }
        const Pass pass = withLayerSeed(microBatches_[op.microBatch], layerOp);
        // Each tensor-parallel shard draws its own masks. Ranks that must draw alike use the pass's key instead.
        seedRandom(device_, mixSeed(pass.key, indexInGroup));
        if (layerOp.part == LayerPart::Loss) {
            const ForwardResult result = model_.computeLoss(inputs.front(), pass);
            saved.lossGradient = observer_->onLoss(result, pass.samples, /*counts=*/indexInGroup == 0);
            saved.outputs.push_back(result.loss);
        } else {
            values[layerOp.output] = model_.run(layerOp, inputs, pass);
        }
        if (layerOp.part == LayerPart::Input) {
            observer_->onPhaseEnd(SpanKind::Data, spanTagOf(op));
        }
    }
}

void Executor::runBackward(const Op& op, const std::vector<Tensor>& outputGradients) {
    const SavedForward saved = std::move(savedForwards_.extract({op.microBatch, op.unit}).mapped());
    const Unit& unit = plan_.unitOf(op);
    const bool hasZeroWeight = saved.lossGradient.hasZeroWeight;

    std::vector<Tensor> outputs;
    std::vector<Tensor> gradients;
    for (size_t index = 0; index < saved.outputs.size(); ++index) {
        const Tensor& output = saved.outputs[index];
        const Tensor& gradient = unit.computesLoss() ? saved.lossGradient.value : outputGradients[index];
        if (output.requires_grad() && gradient.defined()) {
            outputs.push_back(output);
            gradients.push_back(gradient.to(output.scalar_type()));
        }
    }
    if (!outputs.empty()) {
        observer_->wrapBackward([&] { model_.runBackward(outputs, gradients); }, hasZeroWeight);
    }

    // The plan expects a gradient for every input that needs one, so zeros stand in where there is none.
    for (size_t index = 0; index < saved.inputs.size(); ++index) {
        if (const Tensor& input = saved.inputs[index]; input.defined()) {
            const bool hasGradient = input.grad().defined() && !hasZeroWeight;
            writeSlot(op, unit.inputs[index], {.tensor = hasGradient ? input.grad() : at::zeros_like(input)});
        }
    }
}

/// Runs any op but a computation. `input` is undefined for a receive.
void Executor::runExchange(const Op& op, const Tensor& input) {
    const Unit& unit = plan_.unitOf(op);
    const at::ScalarType type = parseDtype(plan_.payloadOf(op).dtype);
    if (op.kind == OpKind::Receive) {
        const at::TensorOptions options = at::TensorOptions(type).device(device_);
        writeSlot(op, plan_.writes(op).front(),
                  {.receive = transferQueue_.receive(payloadShape(op), options, op.peer)});
        return;
    }
    if (op.kind == OpKind::Send) {
        checkShape(op, input);
        SpanTag tag = spanTagOf(op);
        tag.peer = static_cast<int16_t>(replicaRanks_[static_cast<size_t>(op.peer)]);
        pendingSends_.push_back({transferQueue_.send(input.to(type), op.peer), tag});
        return;
    }
    // All members confirm a later collective before they apply anything that depends on this one.
    const Group group = groups_[static_cast<size_t>(unit.group)].withoutConfirmation();
    const int output = plan_.writes(op).front();
    if (op.kind == OpKind::Local) {
        // The forward pass of a scatter and the backward pass of an all-gather keep this member's columns. Every other
        // local op is the identity.
        const bool keepsOwnColumns = unit.kind == UnitKind::Scatter || unit.kind == UnitKind::AllGather;
        const auto groupRank = static_cast<size_t>(group.rank());
        writeSlot(op, output, {.tensor = keepsOwnColumns ? input.chunk(group.size(), -1)[groupRank] : input});
        return;
    }
    checkShape(op, input);
    observer_->onPhaseBegin(SpanKind::Transfer);
    const Tensor payload = input.to(type);
    const Tensor result =
        op.kind == OpKind::AllReduce ? group.allReduce(payload) : group.allGatherConcatenated(payload);
    writeSlot(op, output, {.tensor = result});
    observer_->onPhaseEnd(SpanKind::Transfer, spanTagOf(op));
}

/// Throws a Failure unless a tensor has the shape that its receivers expect. Gloo would silently accept a message that
/// is too short, and abort the process on one that is too long.
void Executor::checkShape(const Op& op, const Tensor& input) const {
    const Shape expected = payloadShape(op);
    if (input.sizes() != at::IntArrayRef(expected)) {
        throw Failure(message("shape_changed", "Layer %1 gave %2, but the plan has %3. Between ranks a sample's shape "
                                               "is fixed: pad all batches to one length.")
                          .arg(plan_.model.nodes[static_cast<size_t>(plan_.payloadOf(op).node)].name)
                          .arg(shapeText(input.sizes().vec()))
                          .arg(shapeText(expected)));
    }
}

/// Stores a result of `op`, unless no op of this member reads it.
void Executor::writeSlot(const Op& op, int value, Term term) {
    if (const auto readers = readerCounts_.find({value, op.backward}); readers != readerCounts_.end()) {
        Slot& slot = slots_[{op.microBatch, value, op.backward}];
        slot.terms.push_back(std::move(term));
        slot.readsLeft = readers->second;
    }
}

/// Returns an input of `op`, and waits for it if it has yet to arrive. The result is undefined for a gradient that no
/// op has produced.
Tensor Executor::readSlot(const Op& op, int value) {
    const auto found = slots_.find({op.microBatch, value, op.backward});
    if (found == slots_.end()) {
        return {};
    }
    Slot& slot = found->second;
    Tensor sum;
    for (Term& term : slot.terms) {
        if (term.receive) {
            term.tensor = awaitReceive(op, term.receive);
        }
        if (sum.defined()) {
            sum = sum + term.tensor;
        } else {
            sum = term.tensor;
        }
    }
    slot.terms = {Term{.tensor = sum}};
    --slot.readsLeft;
    if (slot.readsLeft == 0) {
        slots_.erase(found);
    }
    return sum;
}

/// Returns the received tensor on this rank's device. Any wait for it is recorded as a pipeline bubble.
Tensor Executor::awaitReceive(const Op& op, const PointToPointQueue::Handle& receive) {
    const bool mustWait = !receive->isDone;
    observer_->onPhaseBegin(SpanKind::Wait);
    const Tensor received = transferQueue_.await(receive);
    Tensor onDevice = received.to(device_, received.scalar_type(), /*non_blocking=*/true);
    if (mustWait) {
        observer_->onPhaseEnd(SpanKind::Bubble, spanTagOf(op));
    }
    return onDevice;
}

/// The shape of the tensor that `op` exchanges, with the batch dimension first.
Shape Executor::payloadShape(const Op& op) const {
    Shape shape = plan_.payloadOf(op).shape;
    shape.insert(shape.begin(), microBatches_[op.microBatch].samples);
    return shape;
}

/// The timeline counts micro-batches from 1.
SpanTag Executor::spanTagOf(const Op& op) const {
    return {.microBatch = static_cast<uint16_t>(op.microBatch + 1),
            .stage = static_cast<uint16_t>(plan_.unitOf(op).stage)};
}

} // namespace paceline
