#include "core/snapshot/listing_order.h"

#include "core/support/files.h"

#include <QFileInfo>
#include <QSet>

#include <algorithm>

namespace paceline {
namespace {

QSet<QByteArray> entrySet(const QByteArray& joinedEntries) {
    if (joinedEntries.isEmpty()) {
        return {};
    }
    const QByteArrayList names = joinedEntries.split('/');
    return {names.begin(), names.end()};
}

QByteArrayList sortedEntries(const QSet<QByteArray>& entries) {
    QByteArrayList names = entries.values();
    std::ranges::sort(names);
    return names;
}

/// Rearranges one folder's `entries`. Those that `earlier` has come first, in its order. The rest follow by name.
QByteArray inEarlierOrder(const QByteArray& entries, const QByteArray& earlier) {
    QSet<QByteArray> remaining = entrySet(entries);
    QByteArrayList names;
    for (const QByteArray& name : earlier.split('/')) {
        if (remaining.remove(name)) {
            names << name;
        }
    }
    return (names + sortedEntries(remaining)).join('/');
}

} // namespace

ListingOrder ListingOrder::fromBytes(const QByteArray& bytes) {
    ListingOrder order;
    const QByteArrayList parts = bytes.split('\0');
    for (qsizetype index = 0; index + 1 < parts.size(); index += 2) {
        order.folders[parts[index]] = parts[index + 1];
    }
    return order;
}

ListingOrder ListingOrder::read(const QString& file) {
    return QFileInfo::exists(file) ? fromBytes(readFile(file)) : ListingOrder();
}

void ListingOrder::update(const QString& file) const {
    const ListingOrder earlier = read(file);
    QByteArray bytes;
    for (const auto& [folder, entries] : folders.asKeyValueRange()) {
        const QByteArray earlierEntries = earlier.folders.value(folder, entries);
        const QByteArray ordered = earlierEntries == entries ? entries : inEarlierOrder(entries, earlierEntries);
        bytes += folder + '\0' + ordered + '\0';
    }
    writeFile(file, bytes);
}

QStringList ListingOrder::differences(const ListingOrder& other) const {
    constexpr qsizetype maxNames = 5;
    QStringList found;
    for (const auto& [folder, entries] : folders.asKeyValueRange()) {
        if (found.size() >= maxNames) {
            break;
        }
        const QByteArray otherEntries = other.folders.value(folder, entries);
        if (otherEntries == entries) {
            continue;
        }
        const QSet<QByteArray> ours = entrySet(entries);
        const QSet<QByteArray> theirs = entrySet(otherEntries);
        for (const QByteArray& name : sortedEntries((ours - theirs) + (theirs - ours))) {
            found << QString::fromUtf8(folder.isEmpty() ? name : folder + '/' + name);
        }
    }
    return found.mid(0, maxNames);
}

} // namespace paceline
