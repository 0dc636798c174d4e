#include "core/engine/replicas.h"

#include "core/engine/gradient_buckets.h"

namespace paceline {

std::vector<NamedTensors> gatherTensors(const NamedTensors& own, const Group& control) {
    std::vector<NamedTensors> ranks(static_cast<size_t>(control.size()));
    if (own.empty()) {
        return ranks;
    }
    std::vector<Tensor> bytes;
    for (const auto& [name, tensor] : own) {
        bytes.push_back(tensor.cpu().reshape({-1}).view(at::kByte));
    }
    const std::vector<Tensor> gathered = control.gather(at::cat(bytes));
    for (size_t rank = 0; rank < ranks.size(); ++rank) {
        int64_t offset = 0;
        for (const auto& [name, tensor] : own) {
            const auto length = static_cast<int64_t>(tensor.nbytes());
            const Tensor piece = gathered[rank].narrow(0, std::exchange(offset, offset + length), length);
            ranks[rank][name] = piece.clone().view(tensor.scalar_type()).view(tensor.sizes());
        }
    }
    return ranks;
}

NamedTensors averageBuffers(const std::vector<NamedTensors>& ranks, const std::vector<double>& weights) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    NamedTensors average;
    for (const auto& [name, first] : ranks.front()) {
        Tensor result = at::zeros_like(first);
        for (size_t rank = 0; rank < ranks.size(); ++rank) {
            const Tensor& value = ranks[rank].at(name);
            result = first.is_floating_point() ? result.add(value, weights[rank] / total) : result.maximum(value);
        }
        average[name] = result;
    }
    return average;
}

void copyTensors(const NamedTensors& to, const NamedTensors& from, const std::string& prefix) {
    for (const auto& [name, tensor] : to) {
        if (const auto source = from.find(prefix + name); source != from.end()) {
            tensor.copy_(source->second);
        }
    }
}

std::optional<int> firstToDiffer(const std::string& text, const Group& control) {
    const auto all = control.gather(std::vector<double>(text.begin(), text.end()));
    const auto other = std::ranges::find_if(all, [&](const auto& one) { return one != all.front(); });
    return other == all.end() ? std::nullopt : std::optional(static_cast<int>(other - all.begin()));
}

std::string weightChecksum(const GraphModel& model) {
    uint64_t sum = 0;
    for (const Parameter& parameter : model.parameters()) {
        const Tensor bits = flatView(parameter.tensor.detach()).view(at::kInt);
        sum = sum * 1'000'003 + static_cast<uint64_t>(bits.sum(at::kInt).item<int32_t>());
    }
    return {reinterpret_cast<const char*>(&sum), sizeof(sum)};
}

} // namespace paceline
