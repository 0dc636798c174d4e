#include "core/engine/serialization/tensor_stream.h"

#include "core/engine/collectives/object_collectives.h"
#include "core/engine/collectives/point_to_point_queue.h"

#include <cstring>
#include <iomanip>
#include <sstream>

namespace paceline {
namespace {

bool comesFirstInStream(const TensorInfo& left, const TensorInfo& right) {
    if (left.elementBytes() != right.elementBytes()) {
        return left.elementBytes() > right.elementBytes();
    }
    return left.name < right.name;
}

/// A TensorStream::read that takes its bytes from a series of contiguous CPU tensors, and holds one of them at a time.
class BlockReader {
public:
    explicit BlockReader(std::function<Tensor()> nextBlock) : nextBlock_(std::move(nextBlock)) {}

    void operator()(std::span<char> out) {
        while (!out.empty()) {
            if (!block_.defined()) {
                block_ = nextBlock_();
                usedBytes_ = 0;
            }
            const size_t count = std::min(out.size(), block_.nbytes() - usedBytes_);
            std::memcpy(out.data(), static_cast<const char*>(block_.const_data_ptr()) + usedBytes_, count);
            out = out.subspan(count);
            usedBytes_ += count;
            if (usedBytes_ == block_.nbytes()) {
                block_.reset();
            }
        }
    }

private:
    std::function<Tensor()> nextBlock_;
    Tensor block_;
    size_t usedBytes_ = 0;
};

/// Appends views of `tensor` that are small enough to be copied whole, and that follow each other in row-major order.
void addSlices(const Tensor& tensor, std::deque<Tensor>& slices) {
    const auto bytes = static_cast<int64_t>(tensor.nbytes());
    if (bytes == 0) {
        return;
    }
    if (bytes <= streamBlockBytes) {
        slices.push_back(tensor);
        return;
    }
    const int64_t rowsPerSlice = streamBlockBytes / (bytes / tensor.size(0));
    const std::vector<Tensor> views = rowsPerSlice > 0 ? tensor.split(rowsPerSlice) : tensor.unbind();
    for (const Tensor& view : views) {
        addSlices(view, slices);
    }
}

/// The text in which a rank tells rank 0 what its stream holds. It has a line for each tensor.
std::string encodeTensorList(const std::vector<TensorInfo>& tensors) {
    std::ostringstream text;
    for (const auto& [name, type, shape] : tensors) {
        text << std::quoted(name) << ' ' << static_cast<int>(type) << ' ' << shape.size() << ' ';
        text << c10::Join(" ", shape) << '\n';
    }
    return text.str();
}

std::vector<TensorInfo> parseTensorList(const std::string& text) {
    std::vector<TensorInfo> tensors;
    std::istringstream words(text);
    std::string name;
    while (words >> std::quoted(name)) {
        int type = 0;
        size_t dimensions = 0;
        words >> type >> dimensions;
        Shape shape(dimensions);
        for (int64_t& size : shape) {
            words >> size;
        }
        tensors.push_back({name, static_cast<at::ScalarType>(type), shape});
    }
    return tensors;
}

/// Returns once rank 0 has received the whole stream.
void sendStream(const TensorStream& stream, PointToPointQueue& queue, int64_t messageBytes) {
    const Tensor buffer = at::empty({messageBytes}, at::kByte);
    for (int64_t bytesLeft = streamBytes(stream.tensors); bytesLeft > 0; bytesLeft -= messageBytes) {
        const Tensor block = buffer.narrow(0, 0, std::min(bytesLeft, messageBytes));
        stream.read({static_cast<char*>(block.data_ptr()), block.nbytes()});
        queue.await(queue.send(block, 0));
    }
}

/// The other end of sendStream(). Each message is received only when its bytes are read.
TensorStream receiveStream(std::vector<TensorInfo> tensors, const std::shared_ptr<PointToPointQueue>& queue, int sender,
                           int64_t messageBytes) {
    const Tensor buffer = at::empty({messageBytes}, at::kByte);
    const auto receiveBlock = [queue, sender, buffer, bytesLeft = streamBytes(tensors)]() mutable {
        const Tensor block = buffer.slice(0, 0, bytesLeft);
        bytesLeft -= block.numel();
        return queue->await(queue->receiveInto(block, sender));
    };
    return {std::move(tensors), BlockReader(receiveBlock)};
}

/// A TensorStream::read that concatenates shards. In row-major order, a concatenation takes a run of bytes from each
/// shard in turn, again and again, so no shard has to be in memory whole.
class MergedReader {
public:
    /// One tensor of the merged stream.
    struct Entry {
        std::vector<size_t> sources; ///< The indices of the streams that have a shard of the tensor.
        int64_t turnBytes = 0;       ///< How much is taken from one source before it is the next one's turn.
        int64_t totalBytes = 0;
    };

    MergedReader(std::vector<TensorStream> streams, std::deque<Entry> entries)
        : streams_(std::move(streams)), entries_(std::move(entries)) {}

    void operator()(std::span<char> out) {
        while (!out.empty()) {
            const Entry& entry = entries_.front();
            if (doneBytes_ == entry.totalBytes) {
                entries_.pop_front();
                doneBytes_ = 0;
                continue;
            }
            const auto turn = static_cast<size_t>(doneBytes_ / entry.turnBytes);
            const int64_t leftInTurn = entry.turnBytes - doneBytes_ % entry.turnBytes;
            const int64_t count = std::min<int64_t>(std::ssize(out), leftInTurn);
            const size_t source = entry.sources[turn % entry.sources.size()];
            streams_[source].read(out.first(static_cast<size_t>(count)));
            out = out.subspan(static_cast<size_t>(count));
            doneBytes_ += count;
        }
    }

private:
    std::vector<TensorStream> streams_;
    std::deque<Entry> entries_; ///< The tensors that have not been read to their end.
    int64_t doneBytes_ = 0;     ///< How much of the first entry has been read.
};

} // namespace

int64_t streamBytes(const std::vector<TensorInfo>& tensors) {
    int64_t total = 0;
    for (const TensorInfo& tensor : tensors) {
        total += tensor.bytes();
    }
    return total;
}

TensorStream copyIntoMemory(const TensorStream& stream, const std::function<void()>& afterBlock) {
    // malloc maps blocks of this size by themselves, so each goes back to the system once it has been read.
    constexpr int64_t blockBytes = 16 * streamBlockBytes;
    std::deque<Tensor> blocks;
    for (int64_t bytesLeft = streamBytes(stream.tensors); bytesLeft > 0; bytesLeft -= blockBytes) {
        const Tensor& block = blocks.emplace_back(at::empty({std::min(bytesLeft, blockBytes)}, at::kByte));
        stream.read({static_cast<char*>(block.data_ptr()), block.nbytes()});
        afterBlock();
    }
    const auto takeBlock = [blocks = std::make_shared<std::deque<Tensor>>(std::move(blocks))] {
        Tensor block = std::move(blocks->front());
        blocks->pop_front();
        return block;
    };
    return {stream.tensors, BlockReader(takeBlock)};
}

TensorStream streamTensors(const NamedTensors& tensors) {
    TensorStream stream;
    for (const auto& [name, tensor] : tensors) {
        stream.tensors.push_back({name, tensor.scalar_type(), tensor.sizes().vec()});
    }
    std::ranges::sort(stream.tensors, comesFirstInStream);
    std::deque<Tensor> slices;
    for (const TensorInfo& info : stream.tensors) {
        addSlices(tensors.at(info.name).detach(), slices);
    }
    const Tensor buffer = at::empty({streamBlockBytes}, at::kByte);
    stream.read = BlockReader([buffer, slices = std::move(slices)]() mutable {
        Tensor slice = std::move(slices.front());
        slices.pop_front();
        if (slice.is_cpu() && slice.is_contiguous()) {
            return slice;
        }
        return buffer.view(slice.scalar_type()).narrow(0, 0, slice.numel()).view(slice.sizes()).copy_(slice);
    });
    return stream;
}

std::vector<TensorStream> gatherStreams(TensorStream localStream, const Group& group, const RankServices& services) {
    std::vector<TensorStream> streams;
    if (group.size() == 1) {
        streams.push_back(std::move(localStream));
        return streams;
    }
    const std::vector<std::string> tensorLists = gatherBytes(0, encodeTensorList(localStream.tensors), group);
    // Rank 0 may hold a message from every other rank at once, so messages shrink as the group grows.
    constexpr int64_t maxHeldBytes = 4 * streamBlockBytes;
    const int64_t messageBytes = std::min(streamBlockBytes, maxHeldBytes / group.size());
    const auto queue = std::make_shared<PointToPointQueue>(group, services);
    if (group.rank() != 0) {
        sendStream(localStream, *queue, messageBytes);
        return streams;
    }
    streams.push_back(std::move(localStream));
    for (int sender = 1; sender < group.size(); ++sender) {
        std::vector<TensorInfo> tensors = parseTensorList(tensorLists[static_cast<size_t>(sender)]);
        streams.push_back(receiveStream(std::move(tensors), queue, sender, messageBytes));
    }
    return streams;
}

TensorStream mergeStreams(std::vector<TensorStream> streams,
                          const std::function<Sharding(const std::string&)>& shardingOf) {
    std::map<TensorInfo, std::vector<size_t>, decltype(&comesFirstInStream)> sourcesByTensor(comesFirstInStream);
    for (size_t source = 0; source < streams.size(); ++source) {
        for (const TensorInfo& tensor : streams[source].tensors) {
            sourcesByTensor[tensor].push_back(source);
        }
    }
    TensorStream merged;
    std::deque<MergedReader::Entry> entries;
    for (const auto& [shard, sources] : sourcesByTensor) {
        TensorInfo whole = shard;
        int64_t turnsPerShard = 1;
        if (sources.size() > 1) {
            const auto [dim, blocks] = shardingOf(shard.name);
            whole.shape[static_cast<size_t>(dim)] *= std::ssize(sources);
            const Shape outerDimensions(shard.shape.begin(), shard.shape.begin() + dim);
            turnsPerShard = blocks * elementCount(outerDimensions);
        }
        entries.push_back(
            {.sources = sources, .turnBytes = shard.bytes() / turnsPerShard, .totalBytes = whole.bytes()});
        merged.tensors.push_back(std::move(whole));
    }
    merged.read = MergedReader(std::move(streams), std::move(entries));
    return merged;
}

} // namespace paceline
