#pragma once

#include <QByteArray>

#include <algorithm>
#include <functional>

namespace paceline {

/// Bytes that are read, or computed, only when they are asked for: a model of any size passes through in pieces.
struct Content {
    /// A multiple of every element's size.
    static constexpr qint64 pieceBytes = 1 << 20;

    qint64 size = 0;
    /// Gives exactly `count` bytes, or throws a Failure. It keeps its source alive.
    std::function<QByteArray(qint64 offset, qint64 count)> read;

    static Content held(const QByteArray& bytes) {
        return {bytes.size(), [bytes](qint64 offset, qint64 count) { return bytes.sliced(offset, count); }};
    }

    [[nodiscard]] Content part(qint64 start, qint64 length) const {
        return {length, [whole = read, start](qint64 offset, qint64 count) { return whole(start + offset, count); }};
    }

    template <typename Take>
    void forEachPiece(const Take& take) const {
        for (qint64 offset = 0; offset < size; offset += pieceBytes) {
            take(read(offset, std::min(pieceBytes, size - offset)));
        }
    }
};

} // namespace paceline
