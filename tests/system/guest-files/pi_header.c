// SPDX-License-Identifier: MIT
/*
 * Gives a PC's kernel those parts of a Pi's header that gpio-sim lacks: /dev/gpiomem, a PWM chip and
 * an I2C bus. They drive nothing, but they are real devices to udev and to systemd's sandbox.
 */
#include <linux/i2c.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/pwm.h>

/* GPLEV0, the input levels. They read high, as pulled-up pins do. */
#define LEVELS_OFFSET 0x34

static struct page *registers;
static unsigned int i2c_messages;
module_param(i2c_messages, uint, 0444);

static int gpiomem_mmap(struct file *file, struct vm_area_struct *vma)
{
	return vm_insert_page(vma, vma->vm_start, registers);
}

static int pwm_accept(struct pwm_chip *chip, struct pwm_device *pwm, const struct pwm_state *state)
{
	return 0;
}

static int i2c_accept(struct i2c_adapter *adapter, struct i2c_msg *messages, int count)
{
	i2c_messages += count;
	return count;
}

static u32 i2c_abilities(struct i2c_adapter *adapter)
{
	return I2C_FUNC_I2C | I2C_FUNC_SMBUS_EMUL;
}

static const struct file_operations gpiomem_ops = { .owner = THIS_MODULE, .mmap = gpiomem_mmap };
static const struct pwm_ops pwm_ops = { .owner = THIS_MODULE, .apply = pwm_accept };
static const struct i2c_algorithm i2c_ops = { .master_xfer = i2c_accept, .functionality = i2c_abilities };
static struct pwm_chip pwm_chip = { .ops = &pwm_ops, .npwm = 2 };
static struct i2c_adapter i2c_bus = { .owner = THIS_MODULE, .algo = &i2c_ops, .name = "header", .nr = 1 };

/* The guest never unloads this, and does not go on if it fails, so nothing is undone. */
static int __init header_init(void)
{
	int major = register_chrdev(0, "rpi-gpiomem", &gpiomem_ops);
	struct class *class = class_create(THIS_MODULE, "gpiomem");
	struct platform_device *parent = platform_device_register_simple("pi-header", 0, NULL, 0);

	registers = alloc_page(GFP_KERNEL | __GFP_ZERO);
	if (major < 0 || IS_ERR(class) || IS_ERR(parent) || !registers)
		return -ENODEV;
	memset(page_address(registers) + LEVELS_OFFSET, 0xff, 4);
	device_create(class, &parent->dev, MKDEV(major, 0), NULL, "gpiomem");
	pwm_chip.dev = &parent->dev;
	return pwmchip_add(&pwm_chip) ?: i2c_add_numbered_adapter(&i2c_bus);
}

module_init(header_init);
MODULE_LICENSE("Dual MIT/GPL");
