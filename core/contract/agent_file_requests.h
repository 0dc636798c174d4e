#pragma once

// The agent's requests that list, hash and transfer files. agent_protocol.h explains how they are sent.
//
// Whole folders are sent as blobs. A blob is a file's content, which the host stores once under a key: its SHA-256,
// with an `x` added if the file is executable.

#include "core/contract/agent_protocol.h"

namespace paceline {

/// A file's size, and the Unix time of its last change.
struct ListedFile {
    int64_t bytes = 0;
    int64_t modifiedMicroseconds = 0;

    static void fields(auto& self, auto& field) {
        field("bytes", self.bytes);
        field("modified_microseconds", self.modifiedMicroseconds);
    }
};

/// The files by their names below the root. If the root is itself a file, its name is empty.
struct ListFilesReply {
    std::map<Text, ListedFile> files = {};

    static void fields(auto& self, auto& field) { field("files", self.files); }
};

/// Lists the files below a folder. It leaves out hidden files, Python caches and run directories.
struct ListFilesRequest {
    static constexpr std::string_view type = "list_files";
    using Reply = ListFilesReply;

    Text root = {};
    bool mayBeMissing = false; ///< If it is false, a root that does not exist is an error.

    static void fields(auto& self, auto& field) {
        field("root", self.root);
        field("may_be_missing", self.mayBeMissing);
    }
};

/// The SHA-256 of each file, in the request's order.
struct HashFilesReply {
    Texts hashes = {};

    static void fields(auto& self, auto& field) { field("hashes", self.hashes); }
};

/// Hashes files below `root`. The agent caches the hashes, so it doesn't read an unchanged file again.
struct HashFilesRequest {
    static constexpr std::string_view type = "hash_files";
    using Reply = HashFilesReply;

    Text root = {};
    Texts names = {};
    /// A request replaces its root's cache. Each suffix has a cache of its own.
    Text cacheSuffix = {};

    static void fields(auto& self, auto& field) {
        field("root", self.root);
        field("names", self.names);
        field("cache_suffix", self.cacheSuffix);
    }
};

/// The SHA-256 of each chunk of a safetensors file's tensor data. A missing file has no chunks.
struct HashChunksReply {
    int64_t dataOffset = 0; ///< Where the header ends and the first chunk starts.
    Texts hashes = {};

    static void fields(auto& self, auto& field) {
        field("data_offset", self.dataOffset);
        field("hashes", self.hashes);
    }
};

/// Hashes a safetensors file in chunks, so that unchanged chunks need not be fetched.
struct HashChunksRequest {
    static constexpr std::string_view type = "hash_chunks";
    using Reply = HashChunksReply;

    Text path = {};
    int64_t chunkBytes = 0;

    static void fields(auto& self, auto& field) {
        field("path", self.path);
        field("chunk_bytes", self.chunkBytes);
    }
};

/// Writes the payload as one block of a file. The file appears only once the last block has arrived intact.
struct PutFileRequest {
    static constexpr std::string_view type = "put_file";
    using Reply = EmptyReply;

    Text path = {};
    int64_t offset = 0;
    Text sha256 = {}; ///< The hash of the whole file. Only the last block has it.
    bool executable = false;

    static void fields(auto& self, auto& field) {
        field("path", self.path);
        field("offset", self.offset);
        field("sha256", self.sha256);
        field("executable", self.executable);
    }
};

/// Whether the file exists. The payload has its bytes, and is empty at the file's end.
struct GetFileReply {
    bool present = false;

    static void fields(auto& self, auto& field) { field("present", self.present); }
};

/// Reads one block of a file.
struct GetFileRequest {
    static constexpr std::string_view type = "get_file";
    using Reply = GetFileReply;

    Text path = {};
    int64_t offset = 0;
    int64_t length = 0;

    static void fields(auto& self, auto& field) {
        field("path", self.path);
        field("offset", self.offset);
        field("length", self.length);
    }
};

/// Removes a folder with all that it holds, if it exists.
struct RemoveFolderRequest {
    static constexpr std::string_view type = "remove_folder";
    using Reply = EmptyReply;

    Text path = {};

    static void fields(auto& self, auto& field) { field("path", self.path); }
};

/// Where a symbolic link in a data folder leads: to something else that is copied, out of the folder, or nowhere.
enum class SymlinkKind : uint8_t { Inside, Outside, Broken };
constexpr auto spellings(SymlinkKind /*tag*/) {
    return std::array{"inside", "outside", "broken"};
}

/// A symbolic link in a data folder.
struct Symlink {
    Text name = {};
    SymlinkKind kind = {};
    /// A name below the folder if Inside, the target's own name if Outside, and the link's text if Broken.
    Text target = {};

    static void fields(auto& self, auto& field) {
        field("name", self.name);
        field("kind", self.kind);
        field("target", self.target);
    }
};

/// The entries of a folder that have no content to send. Their names are relative to the folder.
struct FolderSkeleton {
    Texts folders = {};
    /// They stand in for special files such as sockets, and for unreadable hidden files.
    Texts emptyFiles = {};
    std::vector<Symlink> symlinks = {};

    static void fields(auto& self, auto& field) {
        field("folders", self.folders);
        field("empty_files", self.emptyFiles);
        field("symlinks", self.symlinks);
    }
};

/// Every entry below a folder. If the root is itself a file, `files` has one empty name.
struct DescribeTreeReply {
    Texts files = {};
    FolderSkeleton skeleton = {};

    static void fields(auto& self, auto& field) {
        field("files", self.files);
        field("skeleton", self.skeleton);
    }
};

/// Lists a data folder as the user's code sees it: with hidden entries, empty folders and symbolic links.
struct DescribeTreeRequest {
    static constexpr std::string_view type = "describe_tree";
    using Reply = DescribeTreeReply;

    Text root = {};

    static void fields(auto& self, auto& field) { field("root", self.root); }
};

/// Asks in which order the host's file system lists each folder below `root`. The reply's payload has the answer, in
/// the format that paceline/project/listing.py reads.
struct ListingOrderRequest {
    static constexpr std::string_view type = "read_listing_order";
    using Reply = EmptyReply;

    Text root = {};

    static void fields(auto& self, auto& field) { field("root", self.root); }
};

/// One file of a folder that is sent as blobs.
struct BlobFile {
    Text name = {};
    Text blob = {}; ///< The key of the file's content.
    int64_t bytes = 0;

    static void fields(auto& self, auto& field) {
        field("name", self.name);
        field("blob", self.blob);
        field("bytes", self.bytes);
    }
};

/// A folder on the host that is made of blobs.
struct BlobFolder {
    Text path = {};
    Text top = {}; ///< If it is not empty, the files go into a subfolder of this name.
    std::vector<BlobFile> files = {};

    static void fields(auto& self, auto& field) {
        field("path", self.path);
        field("top", self.top);
        field("files", self.files);
    }
};

/// What has to be sent before a folder can be assembled.
struct MissingBlobsReply {
    bool isAssembled = false;             ///< The host has the whole folder already, and its files are intact.
    std::map<Text, int64_t> offsets = {}; ///< For each missing blob, how many of its bytes have arrived earlier.

    static void fields(auto& self, auto& field) {
        field("is_assembled", self.isAssembled);
        field("offsets", self.offsets);
    }
};

/// Asks which of a folder's blobs the host lacks. It fails if the disk has no room for them.
struct MissingBlobsRequest {
    static constexpr std::string_view type = "find_missing_blobs";
    using Reply = MissingBlobsReply;

    BlobFolder folder = {};

    static void fields(auto& self, auto& field) { field("folder", self.folder); }
};

/// A range of one blob's bytes.
struct BlobBlock {
    Text blob = {};
    int64_t offset = 0;
    int64_t length = 0;
    int64_t blobBytes = 0; ///< The size of the whole blob.

    static void fields(auto& self, auto& field) {
        field("blob", self.blob);
        field("offset", self.offset);
        field("length", self.length);
        field("blob_bytes", self.blobBytes);
    }
};

/// Stores blocks of blobs. The payload has their bytes, one block after another.
struct StoreBlobsRequest {
    static constexpr std::string_view type = "store_blobs";
    using Reply = EmptyReply;

    std::vector<BlobBlock> blocks = {};

    static void fields(auto& self, auto& field) { field("blocks", self.blocks); }
};

/// Builds a folder from stored blobs. It appears whole, or not at all.
struct AssembleFolderRequest {
    static constexpr std::string_view type = "assemble_folder";
    using Reply = EmptyReply;

    BlobFolder folder = {};
    FolderSkeleton skeleton = {};

    static void fields(auto& self, auto& field) {
        field("folder", self.folder);
        field("skeleton", self.skeleton);
    }
};

} // namespace paceline
