#include "core/engine/pipeline/executor.h"

#include "core/engine/common/device.h"
#include "core/engine/serialization/tensor_file.h"

namespace paceline {

Executor::Executor(const RankSpec& spec, const ExecutionPlan& plan, int member, Partitionable& model,
                   PointToPointQueue& transferQueue, const std::vector<Group>& groups, const std::vector<int>& ranks)
    : spec_(spec), plan_(plan), member_(member), model_(model), transferQueue_(transferQueue), groups_(groups),
      ranks_(ranks), device_(spec.device) {
    for (const Op& op : plan.ops[static_cast<size_t>(member)]) {
        for (const int value : op.micro == 0 ? plan.reads(op) : std::vector<int>()) {
            ++readers_[{value, op.backward}];
        }
    }
}

void Executor::execute(const Pass& piece, ExecutionObserver& observer) {
    observer_ = &observer;
    passes_.clear();
    int64_t first = piece.first;
    for (const int64_t samples : spec_.parallel.microBatchesOf(piece.samples)) {
        passes_.push_back({piece.purpose, first, samples, mixedKey(piece.key, first)});
        first += samples;
    }
    size_t begun = 0;
    for (const Op& op : plan_.ops[static_cast<size_t>(member_)]) {
        if (op.micro >= passes_.size() || (op.backward && !piece.isTraining())) {
            continue;
        }
        if (op.kind == OpKind::Compute && op.micro == begun) {
            const Autocast autocast(device_, spec_.precision);
            model_.beginPass(passes_[begun++]);
        }
        perform(op);
    }
    for (const auto& [ticket, tag] : std::exchange(sends_, {})) {
        transferQueue_.await(ticket);
        observer.sent(ticket->start, ticket->end, tag);
    }
    tapes_.clear();
    TORCH_INTERNAL_ASSERT(slots_.empty(), "the plan left a value unread");
}

SpanTag Executor::tagOf(const Op& op) const {
    return {static_cast<uint16_t>(op.micro + 1), static_cast<uint16_t>(plan_.unitOf(op).stage)};
}

Shape Executor::shapeOf(const Op& op) const {
    Shape shape = plan_.carried(op).shape;
    shape.insert(shape.begin(), passes_[op.micro].samples);
    return shape;
}

void Executor::write(const Op& op, int value, Tensor tensor, PointToPointQueue::Ticket ticket) {
    if (const auto readers = readers_.find({value, op.backward}); readers != readers_.end()) {
        Slot& slot = slots_[{op.micro, value, op.backward}];
        slot.terms.emplace_back(std::move(tensor), std::move(ticket));
        slot.readsLeft = readers->second;
    }
}

/// Undefined for a gradient that nothing has given.
Tensor Executor::read(const Op& op, int value) {
    const auto found = slots_.find({op.micro, value, op.backward});
    if (found == slots_.end()) {
        return {};
    }
    Slot& slot = found->second;
    Tensor sum;
    for (auto& [tensor, ticket] : slot.terms) {
        if (ticket) {
            const bool waits = !ticket->isDone;
            observer_->begin(SpanKind::Wait);
            const Tensor arrived = transferQueue_.await(ticket);
            tensor = arrived.to(device_, arrived.scalar_type(), true);
            if (waits) {
                observer_->end(SpanKind::Bubble, tagOf(op));
            }
        }
        sum = sum.defined() ? sum + tensor : tensor;
    }
    slot.terms = {{sum, nullptr}};
    if (--slot.readsLeft == 0) {
        slots_.erase(found);
    }
    return sum;
}

void Executor::perform(const Op& op) {
    std::vector<Tensor> given;
    for (const int value : plan_.reads(op)) {
        given.push_back(read(op, value));
    }
    if (op.kind != OpKind::Compute) {
        exchange(op, given.empty() ? Tensor() : given.front());
        return;
    }
    const SpanKind phase = op.backward ? SpanKind::Backward : SpanKind::Forward;
    observer_->begin(phase);
    op.backward ? backward(op, given) : forward(op, std::move(given));
    observer_->end(phase, tagOf(op));
}

void Executor::forward(const Op& op, std::vector<Tensor> inputs) {
    const Unit& unit = plan_.unitOf(op);
    const Pass& pass = passes_[op.micro];
    Tape tape;
    std::map<int, Tensor> values;
    std::map<int, const LayerOp*> lastReader;
    for (size_t index = 0; index < inputs.size(); ++index) {
        const bool needsGradient = pass.isTraining() && plan_.value(unit.inputs[index]).hasGradient;
        values[unit.inputs[index]] = std::exchange(inputs[index], {}).detach().requires_grad_(needsGradient);
        tape.inputs.push_back(needsGradient ? values[unit.inputs[index]] : Tensor());
    }
    for (const LayerOp& piece : unit.pieces) {
        std::ranges::for_each(piece.inputs, [&](int value) { lastReader[value] = &piece; });
    }
    std::ranges::for_each(unit.outputs, [&](int value) { lastReader.erase(value); });

    const Autocast autocast(device_, spec_.precision);
    for (const LayerOp& piece : unit.pieces) {
        inputs.clear();
        std::ranges::for_each(piece.inputs, [&](int value) { inputs.push_back(values.at(value)); });
        std::ranges::for_each(piece.inputs, [&](int value) { values.erase(lastReader[value] == &piece ? value : -1); });
        // By layer and not by rank, so that dropout doesn't depend on the placement. Both ends see one batch.
        Pass own = pass;
        if (piece.part != Part::Input && piece.part != Part::Loss) {
            own.key = mixedKey(mixedKey(pass.key, piece.node), static_cast<int>(piece.part));
        }
        seedRandom(device_, mixedKey(own.key, plan_.placeIn(unit.group, member_)));
        if (piece.part == Part::Loss) {
            const Scored scored = model_.score(inputs.front(), own);
            tape.seed = observer_->scored(scored, pass.samples, plan_.placeIn(unit.group, member_) == 0);
            tape.outputs.push_back(scored.loss);
        } else {
            values[piece.output] = model_.run(piece, inputs, own);
        }
        if (piece.part == Part::Input) {
            observer_->end(SpanKind::Data, tagOf(op));
        }
    }
    for (const int value : unit.outputs) {
        tape.outputs.push_back(values.at(value));
        write(op, value, tape.outputs.back().detach());
    }
    if (tape.seed.value.defined() || std::ranges::any_of(unit.outputs, [&](int value) {
            return pass.isTraining() && plan_.value(value).hasGradient;
        })) {
        tapes_[{op.micro, op.unit, true}] = std::move(tape);
    }
}

void Executor::backward(const Op& op, const std::vector<Tensor>& gradients) {
    const Tape tape = std::move(tapes_.extract({op.micro, op.unit, true}).mapped());
    const Unit& unit = plan_.unitOf(op);
    std::vector<Tensor> outputs;
    std::vector<Tensor> seeds;
    for (size_t index = 0; index < tape.outputs.size(); ++index) {
        const Tensor& seed = unit.scores() ? tape.seed.value : gradients[index];
        if (tape.outputs[index].requires_grad() && seed.defined()) {
            outputs.push_back(tape.outputs[index]);
            seeds.push_back(seed.to(outputs.back().scalar_type()));
        }
    }
    if (!outputs.empty()) {
        observer_->backward([&] { model_.runBackward(outputs, seeds); }, tape.seed.weightless);
    }
    for (size_t index = 0; index < tape.inputs.size(); ++index) {
        if (const Tensor& input = tape.inputs[index]; input.defined()) {
            const bool counts = input.grad().defined() && !tape.seed.weightless;
            write(op, unit.inputs[index], counts ? input.grad() : at::zeros_like(input));
        }
    }
}

void Executor::exchange(const Op& op, const Tensor& values) {
    const Unit& unit = plan_.unitOf(op);
    const PlanValue& carried = plan_.carried(op);
    const at::ScalarType type = dtypeNamed(carried.dtype);
    if (op.kind == OpKind::Receive) {
        const at::TensorOptions options = at::TensorOptions(type).device(device_);
        write(op, plan_.writes(op).front(), {}, transferQueue_.receive(shapeOf(op), options, op.peer));
        return;
    }
    // Gloo would take a short message without a word, and abort on a long one.
    if (op.kind != OpKind::Local && values.sizes() != at::IntArrayRef(shapeOf(op))) {
        throw Failure(message("shape_changed", "Layer %1 gave %2, but the plan has %3. Between ranks a sample's shape "
                                               "is fixed: pad all batches to one length.")
                          .arg(plan_.model.nodes[static_cast<size_t>(carried.node)].name)
                          .arg(shapeText(values.sizes().vec()))
                          .arg(shapeText(shapeOf(op))));
    }
    const Group& group = groups_[static_cast<size_t>(unit.group)];
    if (op.kind == OpKind::Send) {
        SpanTag tag = tagOf(op);
        tag.peer = static_cast<int16_t>(ranks_[static_cast<size_t>(op.peer)]);
        sends_.emplace_back(transferQueue_.send(values.to(type), op.peer), tag);
    } else if (op.kind == OpKind::Local) {
        const bool cuts = unit.kind == UnitKind::Slice || unit.kind == UnitKind::Gather;
        write(op, plan_.writes(op).front(), cuts ? values.chunk(group.size(), -1)[size_t(group.rank())] : values);
    } else {
        observer_->begin(SpanKind::Transfer);
        write(op, plan_.writes(op).front(),
              op.kind == OpKind::AllReduce ? group.summed(values.to(type)) : group.joined(values.to(type)));
        observer_->end(SpanKind::Transfer, tagOf(op));
    }
}

} // namespace paceline
