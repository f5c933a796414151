"""A folder for each page: `page.toml`, its template, and its controller if it has one."""
