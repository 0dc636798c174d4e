#pragma once

// A lazy sequence of bytes, from which weights files and their tensors are built.

#include <QByteArray>

#include <algorithm>
#include <functional>

namespace paceline {

/// Bytes that are read, or computed, only when they are asked for. A model of any size can so be converted, hashed and
/// written a block at a time.
struct Content {
    /// This is a multiple of every element's size, so no block ends within an element.
    static constexpr qint64 blockBytes = 1 << 20;

    qint64 size = 0;
    /// Returns exactly `count` bytes, or throws a Failure. The function keeps its source alive.
    std::function<QByteArray(qint64 offset, qint64 count)> read;

    static Content inMemory(const QByteArray& bytes) {
        return {bytes.size(), [bytes](qint64 offset, qint64 count) { return bytes.sliced(offset, count); }};
    }

    [[nodiscard]] Content slice(qint64 start, qint64 length) const {
        return {length,
                [readWhole = read, start](qint64 offset, qint64 count) { return readWhole(start + offset, count); }};
    }

    template <typename Visit>
    void forEachBlock(const Visit& visit) const {
        for (qint64 offset = 0; offset < size; offset += blockBytes) {
            visit(read(offset, std::min(blockBytes, size - offset)));
        }
    }
};

} // namespace paceline
