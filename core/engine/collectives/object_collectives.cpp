#include "core/engine/collectives/object_collectives.h"

#include "core/engine/common/python_library.h"

namespace paceline {
namespace {

ValuesByRank allGatherLengths(const std::string& bytes, const Group& group) {
    return group.allGather(std::vector{static_cast<double>(bytes.size())});
}

/// A collective needs tensors of one size, so each rank pads its bytes to the longest. One more byte keeps the tensor
/// from being empty.
Tensor padToLongest(const std::string& bytes, const ValuesByRank& lengths) {
    const auto longest = static_cast<int64_t>(std::ranges::max(lengths).front());
    Tensor padded = at::zeros({longest + 1}, at::kByte);
    std::ranges::copy(bytes, static_cast<char*>(padded.data_ptr()));
    return padded;
}

std::vector<std::string> checkAndStripPadding(const std::vector<Tensor>& padded, const ValuesByRank& lengths) {
    std::vector<std::string> byRank;
    byRank.reserve(padded.size());
    for (size_t rank = 0; rank < padded.size(); ++rank) {
        const auto* bytes = static_cast<const char*>(padded[rank].const_data_ptr());
        byRank.push_back(withoutSignature({bytes, static_cast<size_t>(lengths[rank].front())}));
    }
    return byRank;
}

} // namespace

std::vector<NamedTensors> allGatherTensors(const NamedTensors& tensors, const Group& group) {
    std::vector<NamedTensors> byRank(static_cast<size_t>(group.size()));
    if (tensors.empty()) {
        return byRank;
    }
    // All tensors travel as bytes in a single collective, whatever their types.
    std::vector<Tensor> localBytes;
    for (const auto& [name, tensor] : tensors) {
        localBytes.push_back(tensor.numel() == 0 ? at::empty({0}, at::kByte)
                                                 : tensor.cpu().contiguous().view({-1}).view(at::kByte));
    }
    const std::vector<Tensor> gathered = group.allGather(at::cat(localBytes));
    for (size_t rank = 0; rank < byRank.size(); ++rank) {
        int64_t offset = 0;
        for (const auto& [name, tensor] : tensors) {
            const auto length = static_cast<int64_t>(tensor.nbytes());
            const Tensor bytes = gathered[rank].narrow(0, offset, length);
            offset += length;
            // The clone aligns the bytes for the tensor's type.
            byRank[rank][name] =
                length == 0 ? tensor.cpu() : bytes.clone().view(tensor.scalar_type()).view(tensor.sizes());
        }
    }
    return byRank;
}

std::vector<std::string> allGatherBytes(const std::string& bytes, const Group& group) {
    const std::string sent = withSignature(bytes);
    const ValuesByRank lengths = allGatherLengths(sent, group);
    return checkAndStripPadding(group.allGather(padToLongest(sent, lengths)), lengths);
}

std::vector<std::string> gatherBytes(int destination, const std::string& bytes, const Group& group) {
    const std::string sent = withSignature(bytes);
    const ValuesByRank lengths = allGatherLengths(sent, group);
    return checkAndStripPadding(group.gather(destination, padToLongest(sent, lengths)), lengths);
}

std::string broadcastBytes(int source, std::string bytes, const Group& group) {
    std::vector<int> others;
    for (int rank = 0; rank < group.size(); ++rank) {
        if (rank != source) {
            others.push_back(rank);
        }
    }
    return multicastBytes(source, others, std::move(bytes), group);
}

std::string multicastBytes(int source, const std::vector<int>& receivers, std::string bytes, const Group& group) {
    const std::string sent = withSignature(std::move(bytes));
    const auto length = group.broadcast(source, at::scalar_tensor(std::ssize(sent), at::kLong)).item<int64_t>();
    const Tensor buffer = at::empty({length}, at::kByte);
    sent.copy(static_cast<char*>(buffer.data_ptr()), static_cast<size_t>(length));
    const Tensor received = group.multicast(source, receivers, buffer);
    if (!received.defined()) {
        return {};
    }
    return withoutSignature({static_cast<const char*>(received.const_data_ptr()), static_cast<size_t>(length)});
}

std::optional<int> firstRankToDiffer(const std::string& text, const Group& group) {
    const std::vector<std::string> texts = allGatherBytes(text, group);
    for (size_t rank = 1; rank < texts.size(); ++rank) {
        if (texts[rank] != texts.front()) {
            return static_cast<int>(rank);
        }
    }
    return std::nullopt;
}

} // namespace paceline
