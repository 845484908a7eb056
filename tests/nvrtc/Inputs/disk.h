#define FROM_DISK 20
