// The edits of yaml_edit.h that leave a value's text as it is, and change its key or its place.

#include "core/runfile/yaml/yaml_edit.h"
#include "core/runfile/yaml/yaml_extent.h"
#include "core/runfile/yaml/yaml_parser.h"

namespace paceline {
namespace {

template <typename List>
void moveWithin(List& list, size_t from, size_t to) {
    auto item = std::move(*std::next(list.begin(), static_cast<qsizetype>(from)));
    list.erase(std::next(list.begin(), static_cast<qsizetype>(from)));
    list.insert(std::next(list.begin(), static_cast<qsizetype>(to)), std::move(item));
}

/// Whether the node's offsets are those of its own text.
bool standsInText(const YamlNode& root, const KeyPath& path) {
    const YamlNode* node = &root;
    return std::ranges::all_of(path, [&](const QString& step) {
        node = node->child(step);
        return !node->alias && !node->merged;
    });
}

/// `edited` if it reads as it should; otherwise the collection at `path` is written out anew.
QString editedOrRewritten(const QString& text, const QByteArray& edited, YamlNode root, const KeyPath& path,
                          const YamlNode& wanted) {
    root.set(path, wanted);
    const YamlDocument result = parseYaml(QString::fromUtf8(edited));
    return result.readable && result.root.sameValue(root) ? QString::fromUtf8(edited) : withValue(text, path, wanted);
}

QByteArray withBlocksMoved(QByteArray bytes, const YamlNode& list, size_t from, size_t to) {
    const bool ended = bytes.endsWith('\n');
    bytes += ended ? "" : "\n";
    qsizetype start = lineStart(bytes, skipToContent(bytes, list.begin));
    while (start > 0 && bytes.first(start).sliced(lineStart(bytes, start - 1)).trimmed().startsWith('#')) {
        start = lineStart(bytes, start - 1);
    }
    QByteArrayList blocks;
    qsizetype at = start;
    for (const YamlNode& entry : list.children) {
        const qsizetype end = std::max(at, lineEnd(bytes, entry.end) + 1);
        blocks << bytes.mid(at, end - at);
        at = end;
    }
    moveWithin(blocks, from, to);
    return (bytes.first(start) + blocks.join() + bytes.mid(at)).chopped(ended ? 0 : 1);
}

QByteArray withItemsMoved(QByteArray bytes, const YamlNode& list, size_t from, size_t to) {
    QByteArrayList items;
    for (const YamlNode& entry : list.children) {
        items << bytes.mid(entry.begin, entry.end - entry.begin);
    }
    moveWithin(items, from, to);
    for (size_t index = list.children.size(); index-- > 0;) {
        const YamlNode& entry = list.children[index];
        bytes.replace(entry.begin, entry.end - entry.begin, items.takeLast());
    }
    return bytes;
}

[[noreturn]] void refuseAbsentEntry(const KeyPath& path) {
    throw Failure(
        message("cannot_edit", "%1 cannot be changed in place here. Change it in the file's text.").arg(joinKey(path)));
}

} // namespace

QString withKey(const QString& text, const KeyPath& path, const QString& key) {
    const YamlDocument document = parseYaml(text);
    const KeyPath above = path.first(path.size() - 1);
    const YamlNode* entry = document.readable ? document.root.find(path) : nullptr;
    if (entry == nullptr) {
        refuseAbsentEntry(path);
    }
    if (entry->key == key) {
        return text;
    }
    YamlNode wanted = *document.root.find(above);
    if (wanted.child(key) != nullptr) {
        throw Failure(message("key_taken", "There is an entry '%1' already. Choose another name.").arg(key));
    }
    YamlNode& renamed = *std::ranges::find(wanted.children, entry->key, &YamlNode::key);
    renamed.key = key;
    renamed.keyQuoted = false;
    QByteArray bytes = text.toUtf8();
    if (standsInText(document.root, above) && !entry->merged) {
        const QString name = renamed.keyText(document.json, above.contains(workloadConfigKey));
        bytes.replace(entry->keyBegin, entry->keyEnd - entry->keyBegin, name.toUtf8());
    }
    return editedOrRewritten(text, bytes, document.root, above, wanted);
}

QString withEntryMoved(const QString& text, const KeyPath& path, size_t from, size_t to) {
    const YamlDocument document = parseYaml(text);
    const YamlNode* list = document.readable ? document.root.find(path) : nullptr;
    if (list == nullptr || !list->isList() || std::max(from, to) >= list->children.size()) {
        refuseAbsentEntry(path);
    }
    YamlNode wanted = *list;
    moveWithin(wanted.children, from, to);
    QByteArray bytes = text.toUtf8();
    if (standsInText(document.root, path)) {
        bytes = list->flow ? withItemsMoved(bytes, *list, from, to) : withBlocksMoved(bytes, *list, from, to);
    }
    return editedOrRewritten(text, bytes, document.root, path, wanted);
}

} // namespace paceline
