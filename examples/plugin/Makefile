# Builds two plugins and a host against an installed Truce. If pkg-config does not find that, set
# PKG_CONFIG_PATH to the folder with truce.pc.

CFLAGS ?= -O2 -g -Wall -Wextra
TRUCE = $(shell pkg-config --variable=bindir truce)/truce
TRUCE_FLAGS = $(shell pkg-config --cflags --libs truce)

.PHONY: all clean found

all: store.so packer.so host

store.h packer.h: %.h: %.l2net shelves.l2net | found
	$(TRUCE) convert $< -o $@

%.so: %.c %.h
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -fPIC -o $@ $< $(TRUCE_FLAGS)

host: host.c | found
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $< $(TRUCE_FLAGS) \
	    -Wl,-rpath,$(shell pkg-config --variable=libdir truce)

found:
	@pkg-config --print-errors --exists truce

clean:
	rm -f store.h packer.h store.so packer.so host
