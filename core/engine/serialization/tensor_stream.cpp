#include "core/engine/serialization/tensor_stream.h"

#include "core/engine/collectives/gather.h"
#include "core/engine/collectives/point_to_point_queue.h"

#include <iomanip>

namespace paceline {
namespace {

bool comesFirstInStream(const TensorInfo& one, const TensorInfo& other) {
    if (one.elementBytes() != other.elementBytes()) {
        return one.elementBytes() > other.elementBytes();
    }
    return one.name < other.name;
}

int64_t streamBytes(const std::vector<TensorInfo>& tensors) {
    int64_t total = 0;
    for (const TensorInfo& tensor : tensors) {
        total += tensor.bytes();
    }
    return total;
}

/// Reads through the contiguous CPU tensors that `nextChunk` gives.
std::function<void(std::span<char>)> chunkReader(std::function<Tensor()> nextChunk) {
    return [nextChunk = std::move(nextChunk), chunk = Tensor(), used = size_t{0}](std::span<char> room) mutable {
        while (!room.empty()) {
            if (!chunk.defined()) {
                chunk = nextChunk();
                used = 0;
            }
            const size_t count = std::min(room.size(), chunk.nbytes() - used);
            std::memcpy(room.data(), static_cast<const char*>(chunk.const_data_ptr()) + used, count);
            room = room.subspan(count);
            used += count;
            if (used == chunk.nbytes()) {
                chunk.reset();
            }
        }
    };
}

/// Appends views of `tensor` that are small enough to be copied whole, and that follow each other in row-major order.
void addSlices(const Tensor& tensor, std::deque<Tensor>& slices) {
    const auto bytes = static_cast<int64_t>(tensor.nbytes());
    if (bytes == 0) {
        return;
    }
    if (bytes <= streamChunkBytes) {
        slices.push_back(tensor);
        return;
    }
    const int64_t rowsAtOnce = streamChunkBytes / (bytes / tensor.size(0));
    for (const Tensor& part : rowsAtOnce > 0 ? tensor.split(rowsAtOnce) : tensor.unbind()) {
        addSlices(part, slices);
    }
}

std::string listingOf(const std::vector<TensorInfo>& tensors) {
    std::ostringstream text;
    for (const auto& [name, type, shape] : tensors) {
        text << std::quoted(name) << ' ' << static_cast<int>(type) << ' ' << shape.size() << ' ';
        text << c10::Join(" ", shape) << '\n';
    }
    return text.str();
}

std::vector<TensorInfo> parseListing(const std::string& listing) {
    std::vector<TensorInfo> tensors;
    std::istringstream words(listing);
    for (std::string name; words >> std::quoted(name);) {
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

/// Takes the bytes of each merged tensor from the streams that have a shard of it, in turns.
class MergedReader {
public:
    struct Entry {
        std::vector<size_t> sources;
        int64_t turnBytes = 0; ///< What one source gives before it is the next one's turn.
        int64_t bytes = 0;
    };

    MergedReader(std::vector<TensorStream> streams, std::deque<Entry> entries)
        : streams_(std::move(streams)), entries_(std::move(entries)) {}

    void operator()(std::span<char> room) {
        while (!room.empty()) {
            const Entry& entry = entries_.front();
            if (done_ == entry.bytes) {
                entries_.pop_front();
                done_ = 0;
                continue;
            }
            const auto turn = static_cast<size_t>(done_ / entry.turnBytes);
            const int64_t count = std::min<int64_t>(std::ssize(room), entry.turnBytes - done_ % entry.turnBytes);
            streams_[entry.sources[turn % entry.sources.size()]].read(room.first(static_cast<size_t>(count)));
            room = room.subspan(static_cast<size_t>(count));
            done_ += count;
        }
    }

private:
    std::vector<TensorStream> streams_;
    std::deque<Entry> entries_;
    int64_t done_ = 0; ///< Of the first entry.
};

} // namespace

TensorStream streamOf(const NamedTensors& tensors) {
    TensorStream stream;
    for (const auto& [name, tensor] : tensors) {
        stream.tensors.push_back({name, tensor.scalar_type(), tensor.sizes().vec()});
    }
    std::ranges::sort(stream.tensors, comesFirstInStream);
    std::deque<Tensor> slices;
    for (const TensorInfo& info : stream.tensors) {
        addSlices(tensors.at(info.name).detach(), slices);
    }
    stream.read = chunkReader([slices = std::move(slices)]() mutable {
        Tensor chunk = slices.front().cpu().contiguous();
        slices.pop_front();
        return chunk;
    });
    return stream;
}

std::vector<TensorStream> gatherStreams(TensorStream own, const Group& group, const RankServices& services) {
    std::vector<TensorStream> streams;
    if (group.size() == 1) {
        streams.push_back(std::move(own));
        return streams;
    }
    const std::vector<std::string> listings = gatherBytes(listingOf(own.tensors), group, Recipients::FirstRank);
    // The first rank may hold a message from every other, so messages shrink as the group grows.
    const int64_t messageBytes = std::min(streamChunkBytes, 4 * streamChunkBytes / group.size());
    const auto transferQueue = std::make_shared<PointToPointQueue>(group, services);
    if (group.rank() != 0) {
        const Tensor room = at::empty({messageBytes}, at::kByte);
        for (int64_t left = streamBytes(own.tensors); left > 0; left -= messageBytes) {
            const Tensor message = room.narrow(0, 0, std::min(left, messageBytes));
            own.read({static_cast<char*>(message.data_ptr()), message.nbytes()});
            transferQueue->await(transferQueue->send(message, 0));
        }
        return streams;
    }
    streams.push_back(std::move(own));
    for (int sender = 1; sender < group.size(); ++sender) {
        std::vector<TensorInfo> tensors = parseListing(listings[static_cast<size_t>(sender)]);
        const auto receive = [transferQueue, sender, messageBytes, left = streamBytes(tensors)]() mutable {
            const int64_t bytes = std::min(left, messageBytes);
            left -= bytes;
            return transferQueue->await(transferQueue->receive({bytes}, at::kByte, sender));
        };
        streams.push_back({std::move(tensors), chunkReader(receive)});
    }
    return streams;
}

TensorStream mergeStreams(std::vector<TensorStream> streams,
                          const std::function<Sharding(const std::string&)>& shardingOf) {
    std::map<TensorInfo, std::vector<size_t>, decltype(&comesFirstInStream)> sourcesOf(comesFirstInStream);
    for (size_t source = 0; source < streams.size(); ++source) {
        for (const TensorInfo& tensor : streams[source].tensors) {
            sourcesOf[tensor].push_back(source);
        }
    }
    TensorStream merged;
    std::deque<MergedReader::Entry> entries;
    for (const auto& [shard, sources] : sourcesOf) {
        TensorInfo whole = shard;
        int64_t turns = 1;
        if (sources.size() > 1) {
            const auto [dim, blocks] = shardingOf(shard.name);
            whole.shape[static_cast<size_t>(dim)] *= std::ssize(sources);
            turns = blocks * elementCount(Shape(shard.shape.begin(), shard.shape.begin() + dim));
        }
        entries.push_back({sources, shard.bytes() / turns, whole.bytes()});
        merged.tensors.push_back(std::move(whole));
    }
    merged.read = MergedReader(std::move(streams), std::move(entries));
    return merged;
}

} // namespace paceline
