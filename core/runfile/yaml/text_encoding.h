#pragma once

// Decodes a run file, and remembers its encoding and line endings so that saving it changes neither.

#include <QString>
#include <QStringConverter>

namespace paceline {

/// How a text file was saved, so that it can be saved the same way again.
struct TextFormat {
    QStringConverter::Encoding encoding = QStringConverter::Utf8;
    bool byteOrderMark = false;
    QString lineEnd = "\n";
};

/// The contents of a text file.
struct DecodedText {
    QString text; ///< Lines end in \n.
    TextFormat format;
};

/// Decodes as the byte-order mark says, or as UTF-8 if there is none. Throws a Failure that names the first line that
/// isn't valid, so no caller can save a text that has lost characters.
DecodedText decodeText(const QByteArray& bytes);

QByteArray encodeText(QString text, const TextFormat& format);

} // namespace paceline
