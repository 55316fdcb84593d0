# The debhelper add-on: `dh $@ --with callheat`, or Build-Depends: dh-sequence-callheat.
use strict;
use warnings;
use Cwd qw(abs_path);
use File::Basename qw(dirname);
use Text::ParseWords qw(shellwords);

# Only this sequence runs dh_callheat, so it is not on the user's PATH.
$ENV{PATH} .= ':' . abs_path(dirname(__FILE__) . '/../../../../callheat/debhelper');

# The hook changes no command until dh_callheat has succeeded. From then on, whatever dh_auto_build,
# dh_auto_test or dh_auto_install compiles or links again is optimized too.
if (($ENV{DEB_BUILD_OPTIONS} // '') !~ /(^|\s)no(opt|pgo)(\s|$)/) {
    my $exports = `callheat environment debian/.debhelper/callheat-hook`;
    die "dh: error: 'callheat environment' failed\n" if $?;
    for my $word (shellwords($exports)) {
        $ENV{$1} = $2 if $word =~ /^(\w+)=(.*)/s;
    }
}

insert_before('dh_auto_build', 'dh_callheat');

1;
