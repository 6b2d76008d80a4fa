# The same application, built by Make with the flags from pkg-config.
CFLAGS += $(shell pkg-config --cflags ordeval)

static: main.c
	$(CC) $(CFLAGS) $< -Wl,-Bstatic $(shell pkg-config --static --libs ordeval) -Wl,-Bdynamic -o $@

shared: main.c
	$(CC) $(CFLAGS) $< $(shell pkg-config --libs ordeval) -o $@
