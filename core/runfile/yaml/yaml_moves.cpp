// Implements withKey() and withEntryMoved() of yaml_edit.h. These edits change a value's key or position, and leave the
// value's own text as it is.

#include "core/runfile/yaml/yaml_edit.h"
#include "core/runfile/yaml/yaml_extent.h"
#include "core/runfile/yaml/yaml_parser.h"

#include <ranges>

namespace paceline {
namespace {

template <typename List>
void moveListItem(List& list, size_t from, size_t to) {
    auto item = std::move(*std::next(list.begin(), static_cast<qsizetype>(from)));
    list.erase(std::next(list.begin(), static_cast<qsizetype>(from)));
    list.insert(std::next(list.begin(), static_cast<qsizetype>(to)), std::move(item));
}

/// Whether the node at `path`, which must exist, has text of its own. Otherwise its offsets mean nothing.
bool hasOwnText(const YamlNode& root, const KeyPath& path) {
    const YamlNode* node = &root;
    for (const QString& step : path) {
        node = node->child(step);
        if (node->alias || node->merged) {
            return false;
        }
    }
    return true;
}

/// Returns `edited` if it parses as `root` with `wanted` at `path`. Otherwise it writes `wanted` into the original
/// text.
QString editedOrRewritten(const QString& original, const QByteArray& edited, YamlNode root, const KeyPath& path,
                          const YamlNode& wanted) {
    root.set(path, wanted);
    const YamlDocument result = parseYaml(QString::fromUtf8(edited));
    if (result.wasFullyParsed && result.root.sameValue(root)) {
        return QString::fromUtf8(edited);
    }
    return withValue(original, path, wanted);
}

/// The start of the comment lines directly above the line that begins at `start`.
qsizetype startOfCommentsAbove(const QByteArray& bytes, qsizetype start) {
    while (start > 0) {
        const qsizetype previous = lineStart(bytes, start - 1);
        if (!bytes.sliced(previous, start - previous).trimmed().startsWith('#')) {
            break;
        }
        start = previous;
    }
    return start;
}

/// Cuts a list of dashed entries into blocks of whole lines, each with the comments above it, and reorders the blocks.
QByteArray withBlockEntryMoved(QByteArray bytes, const YamlNode& list, size_t from, size_t to) {
    const bool lacksFinalNewline = !bytes.endsWith('\n');
    if (lacksFinalNewline) {
        bytes += '\n';
    }
    const qsizetype listStart = startOfCommentsAbove(bytes, lineStart(bytes, skipToContent(bytes, list.begin)));
    QByteArrayList blocks;
    qsizetype blockStart = listStart;
    for (const YamlNode& entry : list.children) {
        const qsizetype blockEnd = std::max(blockStart, lineEnd(bytes, entry.end) + 1);
        blocks << bytes.mid(blockStart, blockEnd - blockStart);
        blockStart = blockEnd;
    }
    moveListItem(blocks, from, to);
    QByteArray moved = bytes.first(listStart) + blocks.join() + bytes.mid(blockStart);
    if (lacksFinalNewline) {
        moved.chop(1);
    }
    return moved;
}

/// Reorders the entries of a list in brackets. The commas and spaces between them stay where they are.
QByteArray withFlowEntryMoved(QByteArray bytes, const YamlNode& list, size_t from, size_t to) {
    QByteArrayList entryTexts;
    for (const YamlNode& entry : list.children) {
        entryTexts << bytes.mid(entry.begin, entry.end - entry.begin);
    }
    moveListItem(entryTexts, from, to);
    // Going backwards keeps the offsets of the remaining entries valid.
    for (const YamlNode& entry : std::views::reverse(list.children)) {
        bytes.replace(entry.begin, entry.end - entry.begin, entryTexts.takeLast());
    }
    return bytes;
}

[[noreturn]] void throwCannotEdit(const KeyPath& path) {
    throw Failure(
        message("cannot_edit", "%1 cannot be changed in place here. Change it in the file's text.").arg(joinKey(path)));
}

} // namespace

QString withKey(const QString& text, const KeyPath& path, const QString& key) {
    const YamlDocument document = parseYaml(text);
    const KeyPath mapPath = path.first(path.size() - 1);
    const YamlNode* entry = document.wasFullyParsed ? document.root.find(path) : nullptr;
    if (entry == nullptr) {
        throwCannotEdit(path);
    }
    if (entry->key == key) {
        return text;
    }
    YamlNode wantedMap = *document.root.find(mapPath);
    if (wantedMap.child(key) != nullptr) {
        throw Failure(message("key_taken", "There is an entry '%1' already. Choose another name.").arg(key));
    }
    YamlNode& renamed = *std::ranges::find(wantedMap.children, entry->key, &YamlNode::key);
    renamed.key = key;
    renamed.keyQuoted = false;
    QByteArray bytes = text.toUtf8();
    if (hasOwnText(document.root, mapPath) && !entry->merged) {
        const FlowStyle style{.json = document.json, .keepTypes = mapPath.contains(workloadConfigKey)};
        bytes.replace(entry->keyBegin, entry->keyEnd - entry->keyBegin, renamed.keyText(style).toUtf8());
    }
    return editedOrRewritten(text, bytes, document.root, mapPath, wantedMap);
}

QString withEntryMoved(const QString& text, const KeyPath& path, size_t from, size_t to) {
    const YamlDocument document = parseYaml(text);
    const YamlNode* list = document.wasFullyParsed ? document.root.find(path) : nullptr;
    if (list == nullptr || !list->isList() || std::max(from, to) >= list->children.size()) {
        throwCannotEdit(path);
    }
    YamlNode wantedList = *list;
    moveListItem(wantedList.children, from, to);
    QByteArray bytes = text.toUtf8();
    if (hasOwnText(document.root, path)) {
        bytes = list->flow ? withFlowEntryMoved(bytes, *list, from, to) : withBlockEntryMoved(bytes, *list, from, to);
    }
    return editedOrRewritten(text, bytes, document.root, path, wantedList);
}

} // namespace paceline
