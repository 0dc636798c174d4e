#pragma once

#include <QString>
#include <QStringConverter>

namespace paceline {

/// How a text file was saved, so that it can be saved the same way again.
struct TextFormat {
    QStringConverter::Encoding encoding = QStringConverter::Utf8;
    bool byteOrderMark = false;
    QString lineEnd = "\n";
};

struct DecodedText {
    QString text; ///< Lines end in \n.
    TextFormat format;
};

/// Understands UTF-8, UTF-16 and UTF-32, with or without a mark, and takes anything else as Latin-1.
DecodedText decodeText(const QByteArray& bytes);
QByteArray encodeText(QString text, const TextFormat& format);

} // namespace paceline
