#include "core/snapshot/listing_order.h"

#include "core/support/files.h"

#include <QFileInfo>
#include <QSet>

#include <algorithm>

namespace paceline {
namespace {

QSet<QByteArray> entrySet(const QByteArray& entries) {
    const QByteArrayList names = entries.isEmpty() ? QByteArrayList() : entries.split('/');
    return {names.begin(), names.end()};
}

QByteArrayList sortedEntries(const QSet<QByteArray>& entries) {
    QByteArrayList names = entries.values();
    std::ranges::sort(names);
    return names;
}

QByteArray inEarlierOrder(const QByteArray& entries, const QByteArray& earlier) {
    QSet<QByteArray> fresh = entrySet(entries);
    QByteArrayList names;
    for (const QByteArray& name : earlier.split('/')) {
        if (fresh.remove(name)) {
            names << name;
        }
    }
    return (names + sortedEntries(fresh)).join('/');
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
        const QByteArray before = earlier.folders.value(folder, entries);
        bytes += folder + '\0' + (before == entries ? entries : inEarlierOrder(entries, before)) + '\0';
    }
    writeFile(file, bytes);
}

QStringList ListingOrder::differences(const ListingOrder& other) const {
    constexpr qsizetype mostNamed = 5;
    QStringList found;
    for (const auto& [folder, entries] : folders.asKeyValueRange()) {
        const QByteArray theirs = other.folders.value(folder, entries);
        if (theirs == entries || found.size() >= mostNamed) {
            continue;
        }
        const QSet<QByteArray> one = entrySet(entries);
        const QSet<QByteArray> two = entrySet(theirs);
        for (const QByteArray& name : sortedEntries((one - two) + (two - one))) {
            found << QString::fromUtf8(folder.isEmpty() ? name : folder + '/' + name);
        }
    }
    return found.mid(0, mostNamed);
}

} // namespace paceline
