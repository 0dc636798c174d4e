#include "core/engine/collectives/gather.h"

#include "core/engine/common/parameter.h"

namespace paceline {

std::vector<NamedTensors> gatherTensors(const NamedTensors& own, const Group& control) {
    std::vector<NamedTensors> ranks(static_cast<size_t>(control.size()));
    if (own.empty()) {
        return ranks;
    }
    std::vector<Tensor> bytes;
    for (const auto& [name, tensor] : own) {
        bytes.push_back(tensor.numel() == 0 ? at::empty({0}, at::kByte)
                                            : tensor.cpu().contiguous().view({-1}).view(at::kByte));
    }
    const std::vector<Tensor> gathered = control.gather(at::cat(bytes));
    for (size_t rank = 0; rank < ranks.size(); ++rank) {
        int64_t offset = 0;
        for (const auto& [name, tensor] : own) {
            const auto length = static_cast<int64_t>(tensor.nbytes());
            const Tensor piece = gathered[rank].narrow(0, std::exchange(offset, offset + length), length);
            ranks[rank][name] =
                length == 0 ? tensor.cpu() : piece.clone().view(tensor.scalar_type()).view(tensor.sizes());
        }
    }
    return ranks;
}

std::vector<std::string> gatherBytes(const std::string& own, const Group& control, Recipients recipients) {
    const auto lengths = control.gather(std::vector{static_cast<double>(own.size())});
    const Tensor padded = at::zeros({static_cast<int64_t>(std::ranges::max(lengths).front()) + 1}, at::kByte);
    std::ranges::copy(own, static_cast<char*>(padded.data_ptr()));
    std::vector<std::string> all;
    for (const Tensor& bytes :
         recipients == Recipients::AllRanks ? control.gather(padded) : control.gatherOnFirst(padded)) {
        all.emplace_back(static_cast<const char*>(bytes.const_data_ptr()),
                         static_cast<size_t>(lengths[all.size()].front()));
    }
    return all;
}

std::string bytesFrom(int groupRank, const std::string& own, const Group& control) {
    const auto length = control.broadcastFrom(groupRank, at::scalar_tensor(std::ssize(own), at::kLong)).item<int64_t>();
    const Tensor room = at::empty({length}, at::kByte);
    own.copy(static_cast<char*>(room.data_ptr()), static_cast<size_t>(length));
    return {static_cast<const char*>(control.broadcastFrom(groupRank, room).const_data_ptr()),
            static_cast<size_t>(length)};
}

NamedTensors weightedMean(const std::vector<NamedTensors>& ranks, const std::vector<double>& weights) {
    NamedTensors mean;
    for (const auto& entry : ranks.front()) {
        const auto tensorOf = [&](size_t rank) { return ranks[rank].at(entry.first); };
        mean[entry.first] = weightedMean(ranks.size(), tensorOf, weights);
    }
    return mean;
}

Tensor weightedMean(size_t count, const std::function<Tensor(size_t)>& tensorAt, const std::vector<double>& weights) {
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    const Tensor first = tensorAt(0);
    Tensor mean = first;
    for (size_t index = 1; index < count; ++index) {
        const Tensor value = tensorAt(index);
        if (!value.equal(first)) {
            mean = first.is_floating_point() ? mean.add(value - first, weights[index] / total) : mean.maximum(value);
        }
    }
    return mean;
}

NamedTensors prefixed(const std::string& prefix, const NamedTensors& tensors) {
    NamedTensors renamed;
    for (const auto& [name, tensor] : tensors) {
        renamed[prefix + name] = tensor;
    }
    return renamed;
}

NamedTensors below(const std::string& prefix, const NamedTensors& tensors) {
    NamedTensors found;
    for (const auto& [name, tensor] : tensors) {
        if (name.starts_with(prefix)) {
            found[name.substr(prefix.size())] = tensor;
        }
    }
    return found;
}

void copyTensors(const NamedTensors& to, const NamedTensors& from, const std::string& prefix) {
    for (const auto& [name, tensor] : to) {
        if (const auto source = from.find(prefix + name); source != from.end()) {
            tensor.copy_(source->second);
        }
    }
}

std::optional<int> firstToDiffer(const std::string& text, const Group& control) {
    const auto all = gatherBytes(text, control);
    const auto other = std::ranges::find_if(all, [&](const auto& one) { return one != all.front(); });
    return other == all.end() ? std::nullopt : std::optional(static_cast<int>(other - all.begin()));
}

bool isAllFinite(const Tensor& tensor) {
    if (tensor.is_complex()) {
        return isAllFinite(at::view_as_real(tensor));
    }
    if (!tensor.is_floating_point() || tensor.numel() == 0) {
        return true;
    }
    // A NaN makes both NaN.
    const auto [least, most] = at::aminmax(tensor.is_non_overlapping_and_dense() ? flatView(tensor) : tensor);
    return least.isfinite().logical_and_(most.isfinite()).item<bool>();
}

Tensor sumOfBits(const Tensor& tensor) {
    if (tensor.numel() == 0) {
        return at::zeros({}, tensor.options().dtype(at::kInt));
    }
    const Tensor row = tensor.is_non_overlapping_and_dense() ? flatView(tensor) : tensor.contiguous().view({-1});
    const at::ScalarType narrow = tensor.element_size() == 2 ? at::kShort : at::kByte;
    return row.view(tensor.element_size() >= 4 ? at::kInt : narrow).sum(at::kInt);
}

std::string checksumOf(const NamedTensors& tensors) {
    uint64_t sum = 0;
    for (const auto& [name, tensor] : tensors) {
        sum = sum * 1'000'003 + static_cast<uint64_t>(sumOfBits(tensor).item<int32_t>());
    }
    return {reinterpret_cast<const char*>(&sum), sizeof(sum)};
}

} // namespace paceline
