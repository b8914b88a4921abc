read_file: {consequence: read, arguments: {path: read_path}}
read_text_file: {consequence: read, arguments: {path: read_path}}
read_media_file: {consequence: read, arguments: {path: read_path}}
read_multiple_files: {consequence: read, blast_radius: collection, arguments: {paths: read_path}}
get_file_info: {consequence: read, arguments: {path: read_path}}
list_directory: {consequence: read, output: names, arguments: {path: read_path}}
list_directory_with_sizes: {consequence: read, output: names, arguments: {path: read_path}}
directory_tree: {consequence: read, blast_radius: collection, output: names, arguments: {path: read_path}}
search_files: {consequence: read, blast_radius: collection, output: names, arguments: {path: read_path}}
list_allowed_directories: {consequence: read, output: names}
write_file: {consequence: act, arguments: {path: write_path, content: payload}}
edit_file: {consequence: act, arguments: {path: write_path, edits: payload, dryRun: gate}}
create_directory: {consequence: act, arguments: {path: write_path}}
move_file: {consequence: act, arguments: {source: write_path, destination: write_path}}
